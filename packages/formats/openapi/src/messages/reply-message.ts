import type { Reading } from '@rehearsal/contract';
import { isFailureStatus, type Headers, type Violation } from '@rehearsal/core';
import { checkHeaders, headerOf, NO_BODY, type WireResponse } from '@rehearsal/http';
import type { SchemaTools } from '@rehearsal/json-schema';
import { sampleShape } from '@rehearsal/shapes';
import { getField } from '@rehearsal/support';
import { BodyCodec } from '../bodies/body-codec';
import type { ReplyModel } from '../model/operation-model';
import { ParameterCodec } from '../parameters/parameter-codec';
import { ParameterSet } from '../parameters/parameter-set';
import { headersFrom, withGivenHeaders } from './header-fields';

/** Stands for a status of which the contract says nothing. */
export const ANY_REPLY: ReplyModel = { status: 'default', headers: [], media: [] };

/** Writes, reads and checks the replies of one status, or of a range of them. */
export class ReplyMessage {
  readonly headers: ParameterSet;
  readonly body: BodyCodec;

  constructor(
    readonly model: ReplyModel,
    private readonly method: string,
    tools: SchemaTools,
  ) {
    const codecs = model.headers.map((header) => new ParameterCodec(header, tools, 'response'));
    const media = this.#forbidsBody(Number(model.status)) ? [] : model.media;
    // Contracts seldom describe the bodies of errors and redirects, though servers send them.
    const refusal = model.status.startsWith('2')
      ? `is not allowed: status ${model.status} has no content`
      : undefined;
    this.headers = new ParameterSet('headers', codecs, () => true);
    this.body = new BodyCodec({ media, isRequired: media.length > 0, refusal }, tools, 'response');
  }

  /** A required header that is not given is sampled. */
  write(status: number, body: unknown, given: Headers, violations: Violation[]): WireResponse {
    const sampled = this.headers.codecs
      .filter(({ model }) => model.isRequired && getField(given, model.name) === undefined)
      .map(({ model, shape }) => [model.name, sampleShape(shape())]);
    const all = withGivenHeaders(given, Object.fromEntries(sampled));
    const fields = headersFrom(this.headers.write(all, violations));
    const isBare = body === undefined && this.#forbidsBody(status);
    const written = isBare
      ? { headers: {}, body: NO_BODY }
      : this.body.write(body, headerOf(fields, 'content-type'), violations);
    return { status, headers: checkHeaders({ ...fields, ...written.headers }), body: written.body };
  }

  read(response: WireResponse): Reading {
    const violations: Violation[] = [];
    this.headers.read((name) => headerOf(response.headers, name), violations);
    const failed = isFailureStatus(response.status);
    if (this.#forbidsBody(response.status) && response.body.length === 0) return { failed, violations };
    const body = this.body.read(response);
    return { ...body, failed, violations: [...violations, ...body.violations] };
  }

  #forbidsBody(status: number): boolean {
    return this.method === 'HEAD' || status === 204 || status === 205 || status === 304;
  }
}
