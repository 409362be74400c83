import { BaseOperation, type Operation } from '@rehearsal/contract';
import { memo, type SchemaTools } from '@rehearsal/json-schema';
import { lazy } from '@rehearsal/support';
import { RestOperationWire } from './http-binding/rest-operation-wire';
import { Replies } from './messages/replies';
import { RequestMessage } from './messages/request-message';
import { RestRequestCodec, RestResponseCodec, type RestCodecs } from './messages/rest-codecs';
import type { OperationModel } from './model/operation-model';
import { PathTemplate } from './parameters/path-template';

/** The path of an operation that no route picks. */
export const ANY_PATH = '';

export class RestOperation extends BaseOperation implements Operation {
  readonly documentation: string | undefined;
  readonly method: string;
  readonly path: string;
  readonly port = undefined;
  readonly faults: readonly string[];
  readonly #route: string | undefined;
  readonly #tools: SchemaTools;
  readonly #byEventType = new Map<string, RestOperation>();
  readonly #isListed: boolean;
  readonly #model: OperationModel;
  readonly #template: PathTemplate;
  readonly #codecs: () => RestCodecs;
  readonly #wire: () => RestOperationWire;

  constructor(model: OperationModel, tools: SchemaTools, isListed = true) {
    super(model.name, 'call');
    this.documentation = model.documentation;
    this.method = model.method;
    this.path = model.path;
    this.faults = model.replies.map(({ status }) => status).filter((status) => status >= '4');
    this.#route = model.path === ANY_PATH ? undefined : `${model.method} ${model.path}`;
    this.#tools = tools;
    this.#isListed = isListed;
    this.#model = model;
    this.#template = new PathTemplate(model.path);
    this.#codecs = lazy(() => ({
      request: new RestRequestCodec(new RequestMessage(model, this.#template, tools)),
      response: new RestResponseCodec(new Replies(model, tools), this.faults),
    }));
    this.#wire = lazy(() => new RestOperationWire(model, this.codecs, tools.limits));
  }

  get route(): string | undefined {
    return this.#route;
  }

  /** Its route, unless that is only what a request or a stub happened to name. */
  get listedRoute(): string | undefined {
    return this.#isListed ? this.#route : undefined;
  }

  /** The same operation, for those of its requests that are CloudEvents of one type. */
  carrying(type: string): RestOperation {
    const make = (): RestOperation =>
      new RestOperation({ ...this.#model, name: type, eventType: type }, this.#tools, this.#isListed);
    return memo(this.#byEventType, type, make);
  }

  get model(): OperationModel {
    return this.#model;
  }

  get template(): PathTemplate {
    return this.#template;
  }

  get codecs(): RestCodecs {
    return this.#codecs();
  }

  get wire(): RestOperationWire {
    return this.#wire();
  }
}
