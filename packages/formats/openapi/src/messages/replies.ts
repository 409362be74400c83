import type { Fault, PreparedResponse, Reading, RequestReading, WriteOptions } from '@rehearsal/contract';
import { ValidationError, type MessagePattern, type Violation } from '@rehearsal/core';
import { NO_BODY, type WireResponse } from '@rehearsal/http';
import { memo, type SchemaTools } from '@rehearsal/json-schema';
import { sampleShape, type Shape } from '@rehearsal/shapes';
import { UsageError } from '@rehearsal/support';
import { qualityOf } from '../bodies/media-types';
import type { OperationModel, ReplyModel } from '../model/operation-model';
import { formsOf, shapeOfForms } from './cloud-event-shapes';
import { problemReply, statusOfFault } from './problem-reply';
import { ANY_REPLY, ReplyMessage } from './reply-message';

const SWITCHING_PROTOCOLS = 101;

/** What a reply must know of its request. */
interface Manner extends Reading {
  readonly accept?: string | undefined;
}

export type RestReading = RequestReading & Manner;

/** All the replies of one operation. */
export class Replies {
  /** The lowest status that is no error. */
  readonly usualStatus: number;
  readonly #messages = new Map<ReplyModel, ReplyMessage>();

  constructor(
    private readonly model: OperationModel,
    private readonly tools: SchemaTools,
  ) {
    const statuses = model.replies.map(({ status }) => status);
    const usual = statuses.find((status) => /^[23]/.test(status) && status !== '304');
    const onlyErrors = statuses.includes('default') ? undefined : statuses.find((status) => status >= '3');
    this.usualStatus = Number((usual ?? onlyErrors ?? '200').replace('XX', '00'));
  }

  get usual(): ReplyMessage {
    return this.messageFor(this.usualStatus);
  }

  /** For a status, a range such as `4XX`, or `default`. */
  messageFor(status: number | string): ReplyMessage {
    const reply = this.#declared(status) ?? ANY_REPLY;
    return memo(this.#messages, reply, () => new ReplyMessage(reply, this.model.method, this.tools));
  }

  /** The bodies of the replies that a pattern may be about. A failure that is not declared may have any. */
  shapesFor({ status, kind, failed = kind === 'fault' || undefined }: MessagePattern): Shape[] {
    if (typeof status === 'number') return [this.#recordedShape(status)];
    const declared = this.model.replies
      .map((reply) => reply.status)
      .filter((one) => failed === undefined || one === 'default' || one >= '4' === failed);
    const shapes = declared.map((one) => this.#recordedShape(one));
    // An error whose body is not described must not let every misspelt field of the usual reply pass.
    const described = shapes.filter((shape) => shape.kind !== 'any');
    return described.some((shape) => shape.kind !== 'union' || shape.options.length > 0)
      ? described
      : [{ kind: 'any' }];
  }

  /** What a client asks for: every declared media type, and most of all those that it prefers. */
  get accept(): string | undefined {
    const [first, ...others] = new Set(
      [this.usualStatus, ...this.model.replies.map(({ status }) => status)].flatMap((status) =>
        this.messageFor(status).body.media.map(({ range }) => range),
      ),
    );
    return first && [first, ...others.map((range) => `${range};q=0.9`)].join(', ');
  }

  read(response: WireResponse): Reading {
    // OpenAPI cannot describe a socket, so no declared reply is about its opening.
    if (response.status === SWITCHING_PROTOCOLS) return { failed: false };
    const reading = this.messageFor(response.status).read(response);
    return { ...reading, violations: [...this.#checkStatus(response.status), ...(reading.violations ?? [])] };
  }

  /** Where the status has several media types, each request gets the one that it asks for, if the value fits it. */
  prepare(body: unknown, options: WriteOptions): PreparedResponse {
    const { status = this.usualStatus, headers = {}, validate = true } = options;
    const codec = this.messageFor(status);
    const violations = this.#checkStatus(status);
    const usual = codec.write(status, body, headers, violations);
    if (validate && violations.length > 0)
      throw new ValidationError(`The ${this.model.name} reply`, violations);
    const types = codec.body.media.map(({ range }) => range).filter((range) => !range.includes('*'));
    if (types.length < 2 || headers['content-type'] !== undefined || usual.body === NO_BODY)
      return () => usual;

    const written = new Map<string, WireResponse>();
    const writeAs = (type: string): WireResponse => {
      const found: Violation[] = [];
      try {
        const response = codec.write(status, body, { ...headers, 'content-type': type }, found);
        return found.length === 0 ? response : usual;
      } catch (error) {
        if (error instanceof UsageError) return usual;
        throw error;
      }
    };
    return ({ accept = '*/*' }: Manner) => {
      const [best = ''] = types.toSorted((left, right) => qualityOf(accept, right) - qualityOf(accept, left));
      return best === types[0] ? usual : memo(written, best, () => writeAs(best));
    };
  }

  prepareFault(fault: Fault, options: WriteOptions): PreparedResponse {
    const { name, detail } = fault;
    const status = name === undefined ? statusOfFault(fault) : this.#statusNamed(name, fault, options);
    const shape = name === undefined ? undefined : this.messageFor(status).body.shape();
    if (detail === undefined && shape === undefined) {
      const { headers, body } = problemReply({ ...fault, status });
      const response = { status, headers: { ...headers, ...options.headers }, body };
      return () => response;
    }
    const body = detail === undefined && shape ? sampleShape(shape) : detail;
    return this.prepare(body, { ...options, status, validate: name !== undefined && options.validate });
  }

  #recordedShape(status: number | string): Shape {
    return shapeOfForms(formsOf(this.messageFor(status).body, true));
  }

  #statusNamed(name: string | number, fault: Fault, { validate }: WriteOptions): number {
    const free = [500, 400, 599].find((status) => this.#declared(status)?.status === 'default');
    const lowest = name === 'default' ? (free ?? NaN) : Number(String(name).replace(/xx$/i, '00'));
    const status = /^\d+$/.test(String(name)) ? lowest : (fault.status ?? lowest);
    const isAllowed = validate === false || this.#checkStatus(status).length === 0;
    if (status >= 400 && status <= 599 && isAllowed) return status;
    const declared = this.model.replies.map((reply) => reply.status).filter((known) => known >= '4');
    throw new UsageError(
      `${this.model.name} declares no error status ${name}${declared.length > 0 ? `, only ${declared.join(', ')}` : ''}. ` +
        `For one that the contract lacks, give { status: ${status >= 400 && status <= 599 ? status : 503} }.`,
    );
  }

  #declared(status: number | string): ReplyModel | undefined {
    const text = String(status);
    return [text, `${text.charAt(0)}XX`, 'default']
      .map((key) => this.model.replies.find((reply) => reply.status === key))
      .find(Boolean);
  }

  #checkStatus(status: number): Violation[] {
    const { replies } = this.model;
    if (replies.length === 0 || this.#declared(status)) return [];
    const expected = replies.map((reply) => reply.status).join(', ');
    return [{ path: 'status', message: `expected one of ${expected}, received ${status}` }];
  }
}
