import {
  bodyMisfits,
  type Direction,
  type Fault,
  type OperationWire,
  type PreparedResponse,
  type Reading,
  type WriteOptions,
} from '@rehearsal/contract';
import {
  ValidationError,
  type Content,
  type Headers,
  type MessagePattern,
  type Violation,
} from '@rehearsal/core';
import { NO_BODY, type WireRequest, type WireResponse } from '@rehearsal/http';
import type { SchemaTools } from '@rehearsal/json-schema';
import type { Shape } from '@rehearsal/shapes';
import { formatValue, isPlainObject, lazy } from '@rehearsal/support';
import { Replies } from './messages/replies';
import { patternFrom, requestFrom, strayParts } from './messages/request-arguments';
import { RequestCodec } from './messages/request-codec';
import { requestMisfits } from './messages/request-misfits';
import type { OperationModel } from './model/operation-model';
import type { PathTemplate } from './parameters/path-template';

export class RestOperationWire implements OperationWire {
  readonly address: string | undefined;
  readonly request: RequestCodec;
  readonly replies: Replies;
  readonly #accept = lazy(() => this.replies.accept);

  constructor(model: OperationModel, template: PathTemplate, tools: SchemaTools) {
    this.address = model.address;
    this.request = new RequestCodec(model, template, tools);
    this.replies = new Replies(model, tools);
  }

  shape(direction: Direction, status = this.replies.usualStatus): Shape | undefined {
    return direction === 'request' ? this.request.shape() : this.faultShape(String(status));
  }

  replyHeaderShape(name: string, status = this.replies.usualStatus): Shape | undefined {
    const { codecs } = this.replies.codecFor(status).headers;
    return codecs.find(({ model }) => model.name === name)?.shape();
  }

  /** Any status will do, not only an error's. */
  faultShape(status: string): Shape | undefined {
    return this.replies.codecFor(status).body.shape();
  }

  requestFrom(args: readonly unknown[]): unknown {
    return requestFrom(this.request, args);
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    return patternFrom(this.request, args);
  }

  misfits(pattern: MessagePattern, direction: Direction): Violation[] {
    return direction === 'request'
      ? requestMisfits(this.request, pattern)
      : bodyMisfits(this.replies.shapesFor(pattern), pattern.body);
  }

  requestValue({ path = {}, query = {}, body }: Content, headers: Headers): unknown {
    return { path, query, ...this.request.readHeaders(headers), ...(body && { body: body.value }) };
  }

  /** Adds what is wrong with `input` to `violations`. */
  encodeRequest(input: unknown, headers: Headers, violations: Violation[]): WireRequest {
    if (isPlainObject(input)) {
      violations.push(...strayParts(this.request, input));
      return this.request.write(input, headers, violations);
    }
    const message = `expected { path, query, headers, body }, received ${formatValue(input, 60)}`;
    violations.push({ path: '', message });
    return { method: this.request.model.method, url: '', headers, body: NO_BODY };
  }

  writeRequest(input: unknown, { validate = true, headers }: WriteOptions = {}): WireRequest {
    const violations: Violation[] = [];
    const written = this.encodeRequest(input, { accept: this.#accept(), ...headers }, violations);
    if (!validate || violations.length === 0) return written;
    throw new ValidationError(`The ${this.request.model.name} request`, violations);
  }

  prepareResponse(reply: unknown, options: WriteOptions = {}): PreparedResponse {
    return this.replies.prepare(reply, options);
  }

  prepareFault(fault: Fault, options: WriteOptions = {}): PreparedResponse {
    return this.replies.prepareFault(fault, options);
  }

  readResponse(response: WireResponse): Reading {
    return this.replies.read(response);
  }
}
