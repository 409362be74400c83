import type * as FastCheck from 'fast-check';
import { checkDirection, type Direction, type Operation, type SampleOptions } from '@rehearsal/contract';
import type { Violation } from '@rehearsal/core';
import type { SchemaTools } from '@rehearsal/json-schema';
import { arbitraryOf, sampleShape } from '@rehearsal/shapes';
import { checkOptionNames, getField, lazy, loadDependency, messageOf, UsageError } from '@rehearsal/support';
import type { OperationModel } from './model/operation-model';
import { PathTemplate } from './parameters/path-template';
import { RestOperationWire } from './rest-operation-wire';

export class RestOperation implements Operation {
  readonly name: string;
  readonly documentation: string | undefined;
  readonly method: string;
  readonly path: string;
  readonly port = undefined;
  readonly oneWay = false;
  readonly faults: readonly string[];
  readonly #route: string | undefined;
  readonly #model: OperationModel;
  readonly #template: PathTemplate;
  readonly #wire: () => RestOperationWire;

  constructor(model: OperationModel, tools: SchemaTools, isListed = true) {
    this.name = model.name;
    this.documentation = model.documentation;
    this.method = model.method;
    this.path = model.path;
    this.faults = model.replies.map(({ status }) => status).filter((status) => status >= '4');
    this.#route = isListed ? `${model.method} ${model.path}` : undefined;
    this.#model = model;
    this.#template = new PathTemplate(model.path);
    this.#wire = lazy(() => new RestOperationWire(model, this.#template, tools));
  }

  /** Its method and path, unless it is only what a request or a stub happened to name. */
  get route(): string | undefined {
    return this.#route;
  }

  get model(): OperationModel {
    return this.#model;
  }

  get template(): PathTemplate {
    return this.#template;
  }

  get wire(): RestOperationWire {
    return this.#wire();
  }

  /** Successive seeds go through a reply's examples. */
  sample(direction: Direction, options: SampleOptions = {}): unknown {
    checkOptionNames('sample', options, ['seed']);
    const { seed = 1 } = options;
    const { replies } = this.wire;
    const shape = this.wire.shape(checkDirection(direction));
    const examples = direction === 'request' ? [] : replies.codecFor(replies.usualStatus).body.examples();
    const example = examples.at((seed - 1) % examples.length);
    const isShown = example !== undefined;
    return shape && sampleShape(isShown ? { kind: 'any', examples: [example] } : shape, { seed });
  }

  arbitrary(direction: Direction): FastCheck.Arbitrary<unknown> {
    const shape = this.wire.shape(checkDirection(direction));
    return shape ? arbitraryOf(shape) : loadDependency<typeof FastCheck>('fast-check').constant(undefined);
  }

  validate(direction: Direction, value: unknown): readonly Violation[] {
    const { wire } = this;
    const isRequest = checkDirection(direction) === 'request';
    const found: Violation[] = [];
    try {
      if (isRequest) wire.encodeRequest(value, {}, found);
      else wire.replies.codecFor(wire.replies.usualStatus).body.write(value, undefined, found);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      found.push({ path: '', message: messageOf(error) });
    }
    if (!isRequest)
      return found.map(({ path, message }) => ({ path: path.replace(/^body\.?/, ''), message }));
    if (getField(value, 'cookies') === undefined) wire.request.parameters.cookies.write({}, found);
    return found;
  }
}
