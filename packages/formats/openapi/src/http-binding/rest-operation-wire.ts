import type { Fault, OperationWire, PreparedResponse, Reading, WriteOptions } from '@rehearsal/contract';
import {
  ValidationError,
  type Content,
  type Headers,
  type Limits,
  type Message,
  type Violation,
} from '@rehearsal/core';
import type { WireRequest, WireResponse } from '@rehearsal/http';
import { lazy } from '@rehearsal/support';
import type { Replies } from '../messages/replies';
import type { RestCodecs, RestRequestCodec } from '../messages/rest-codecs';
import type { OperationModel } from '../model/operation-model';
import { replay } from './replay';

export class RestOperationWire implements OperationWire {
  readonly address: string | undefined;
  readonly replyCheck = undefined;
  readonly #model: OperationModel;
  readonly #request: RestRequestCodec;
  readonly #replies: Replies;
  readonly #limits: Limits;
  readonly #accept = lazy(() => this.#replies.accept);

  constructor(model: OperationModel, codecs: RestCodecs, limits: Limits) {
    this.address = model.address;
    this.#model = model;
    this.#request = codecs.request;
    this.#replies = codecs.response.replies;
    this.#limits = limits;
  }

  get succeedsByRedirect(): boolean {
    return !this.#model.replies.some(({ status }) => status.startsWith('2'));
  }

  requestValue({ path = {}, query = {}, body }: Content, headers: Headers): unknown {
    return { path, query, ...this.#request.message.readHeaders(headers), ...(body && { body: body.value }) };
  }

  writeRequest(input: unknown, { validate = true, headers }: WriteOptions = {}): WireRequest {
    const violations: Violation[] = [];
    const written = this.#request.encode(input, { accept: this.#accept(), ...headers }, violations);
    if (!validate || violations.length === 0) return written;
    throw new ValidationError(`The ${this.#model.name} request`, violations);
  }

  prepareResponse(reply: unknown, options: WriteOptions = {}): PreparedResponse {
    return this.#replies.prepare(reply, options);
  }

  prepareFault(fault: Fault, options: WriteOptions = {}): PreparedResponse {
    return this.#replies.prepareFault(fault, options);
  }

  readResponse(response: WireResponse): Reading {
    return this.#replies.read(response);
  }

  replay(recorded: Message, request: Reading): WireResponse {
    return replay(this.#replies, recorded, request, this.#limits);
  }
}
