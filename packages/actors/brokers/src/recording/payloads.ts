import {
  Item,
  resolveLimits,
  type Content,
  type ContentReader,
  type Headers,
  type Limits,
  type Message,
  type Violation,
} from '@rehearsal/core';
import { compileJsonSchema, writeJson } from '@rehearsal/json-schema';
import { messageOf, UsageError, valueAt } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import type { BrokerOptions } from '../broker-options';
import { decodePayload } from './decode-payload';

type Check = (value: unknown) => Violation[];

/** Bytes and text go as they are, an XML item as XML, and anything else as JSON. */
export function toPayload(value: unknown): Buffer {
  if (value === undefined) return Buffer.alloc(0);
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value))
    return Buffer.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  return Buffer.from(value instanceof Item && value.element ? value.toXml() : writeJson(value));
}

/** A request that has no correlation id is answered with its message id as one. */
export function correlationIdOf(headers: Headers): string | undefined {
  const id = headers['correlation-id'] ?? (headers['reply-to'] && headers['message-id']);
  return typeof id === 'string' && id !== '' ? id : undefined;
}

function compile(name: string, schema: unknown): Check {
  try {
    return compileJsonSchema(schema);
  } catch (error) {
    throw new UsageError(`The schema for "${name}" cannot be used. ${messageOf(error)}`, { cause: error });
  }
}

/** Gives payloads their meaning: a body, an operation, and what their schemas say of them. */
export class Payloads {
  readonly operationField: string | undefined;
  readonly #checks: readonly (readonly [string, Check])[];
  readonly #limits: Limits;

  constructor(
    { schemas = {}, operationField, limits }: BrokerOptions,
    private readonly matches: (filter: string, topic: string) => boolean,
  ) {
    this.operationField = operationField;
    this.#limits = resolveLimits(limits);
    this.#checks = Object.entries(schemas).map(([name, schema]) => [name, compile(name, schema)]);
  }

  readonly read: ContentReader = ({ raw, url: topic = '', headers }): Content => {
    const { body, text, problem, unread } = decodePayload(raw, headers, this.#limits);
    const named = this.operationField === undefined ? undefined : valueAt(body?.value, this.operationField);
    const operation = typeof named === 'string' ? named : topic;
    const checks = this.#checks.filter(([name]) => this.isNamed(name, { operation, url: topic }));
    const violations =
      checks.length > 0 && problem !== undefined
        ? [{ path: '', message: problem }]
        : checks.flatMap(([, check]) => check(body?.value));
    const id = correlationIdOf(headers);
    const part = this.operationField === undefined ? 'body' : 'operation';
    return {
      ...(unread && { unread: part, problem }),
      operation,
      body,
      text,
      violations,
      correlationIds: id === undefined ? [] : [id],
    };
  };

  get hasSchemas(): boolean {
    return this.#checks.length > 0;
  }

  /** Users name events by their operation, their topic or a topic filter. */
  isNamed(name: string, { operation, url: topic = '' }: Pick<Message, 'operation' | 'url'>): boolean {
    return name === operation || this.matches(name, topic);
  }

  /** The events read here that break their schemas, unless a fault made them so. */
  invalidEvents(messages: readonly Message[]): Message[] {
    if (!this.hasSchemas) return [];
    const ours = messages.filter((one) => one.kind === 'event' && one.toRecord().content === this.read);
    const isTamperedWith = (fault: string): boolean => fault === 'alter' || fault === 'misroute';
    return ours.filter(({ violations, injected }) => violations.length > 0 && !injected.some(isTamperedWith));
  }

  /** An event's payload with its value changed, in the form and the encoding that it had. */
  rewrite({ payload, headers }: BrokerEvent, change: (value: unknown) => unknown): Buffer {
    const { body, text, problem, unread, encode = toPayload } = decodePayload(payload, headers, this.#limits);
    if (unread && body === undefined) throw new UsageError(problem);
    if (problem === undefined) return encode(writeJson(change(body?.value), text));
    const changed = change(text ?? body?.value);
    return typeof changed === 'string' ? encode(changed) : toPayload(changed);
  }
}
