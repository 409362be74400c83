import type { DeclaredMessage, WrittenEvent } from '@rehearsal/contract';
import { Item } from '@rehearsal/core';
import { readCloudEvent, type CloudEvent } from '@rehearsal/http';
import { toPayload, writeJson } from '@rehearsal/json-schema';
import { getField, isPlainObject } from '@rehearsal/support';
import type { EventOptions } from '../broker-event';
import type { PublishOptions } from '../broker-options';
import { hasEnvelopeSchema, hasEnvelopeType } from './declared-messages';
import type { Dialect } from './dialect';
import { isEnvelope } from './envelopes';
import type { Outlet } from './outlets';
import { attributesFor } from './sample-envelope';
import { wholeOf } from './whole-value';

/** What is to be sent, before a contract has had its say. */
export interface Contents {
  /** Undefined for a sample. */
  readonly payload: unknown;
  /** Whether the required rest is to be sampled. */
  readonly isPartial?: boolean | undefined;
  readonly options: PublishOptions;
}

/** Bytes, and XML that the test has written, go as they are. */
export function isWritten(payload: unknown): boolean {
  return ArrayBuffer.isView(payload) || (payload instanceof Item && payload.element !== undefined);
}

function valueOf({ payload }: Contents): unknown {
  return payload instanceof Item ? payload.value : payload;
}

/** The CloudEvent that the test gave whole, where the contract describes only its data. */
function envelopeIn({ channel }: Outlet, contents: Contents): CloudEvent | undefined {
  const isOfData = (message: DeclaredMessage): boolean =>
    hasEnvelopeType(message) && !hasEnvelopeSchema(message);
  return channel.messages.every(isOfData) ? readCloudEvent({}, valueOf(contents)) : undefined;
}

/** What the message's schema describes, for a value that may be absent, partial, or only a CloudEvent's data. */
export function wholeValue(outlet: Outlet, contents: Contents): unknown {
  return wholeOf(outlet, envelopeIn(outlet, contents)?.data ?? valueOf(contents), contents.isPartial);
}

/** Data gets its envelope here if only the content type asks for one. */
function payloadOf(written: WrittenEvent, outlet: Outlet, contents: Contents): Buffer {
  const message = outlet.channel.messages.find(({ name }) => name === written.message);
  if (!message || !hasEnvelopeType(message) || hasEnvelopeSchema(message)) return written.payload;
  const text = written.payload.toString() || 'null';
  const attributes =
    envelopeIn(outlet, contents)?.attributes ?? attributesFor(message, outlet.operation.name);
  // The data is JSON already, with its exact numbers.
  return Buffer.from(`${writeJson(attributes).slice(0, -1)},"data":${text}}`);
}

/** Whether the test itself has put an id where the message keeps its correlation id. */
function statesId({ operation, direction, channel }: Outlet, contents: Contents): boolean {
  const given = valueOf(contents);
  const isData = isEnvelope(operation, direction) && getField(given, 'specversion') === undefined;
  return channel.correlationSteps?.reduce(getField, isData ? { data: given } : given) !== undefined;
}

function without(value: unknown, [step, ...rest]: readonly string[]): unknown {
  if (step === undefined || !isPlainObject(value)) return value;
  const { [step]: inner, ...others } = value;
  return rest.length === 0 || inner === undefined ? others : { ...others, [step]: without(inner, rest) };
}

/** Without those that are undefined, which a spread would let override others. */
export function defined<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

/** What the channel's bindings ask of the protocol at hand. */
export function optionsOf(
  { channel: { amqp, mqtt } }: Outlet,
  { hasExchanges, hasPartitions }: Dialect,
): EventOptions {
  if (hasPartitions) return {};
  return defined(hasExchanges ? { exchange: amqp?.exchange } : { qos: mqtt?.qos, retain: mqtt?.retain });
}

export interface Written {
  readonly bytes: Buffer;
  readonly options: EventOptions;
  /** Which of the channel's messages it is. */
  readonly message?: string | undefined;
}

/** @param correlationId Goes where the contract keeps it, unless the test has put one there. */
export function writeEvent(
  outlet: Outlet,
  contents: Contents,
  correlationId: string | undefined,
  dialect: Dialect,
  encode?: (value: unknown) => Buffer,
): Written {
  const { payload, options } = contents;
  const { channel } = outlet;
  const bound = optionsOf(outlet, dialect);
  if (isWritten(payload)) return { bytes: toPayload(payload), options: bound };
  const whole = wholeValue(outlet, contents);
  // A sampled id would tie the event to nothing.
  const isSampled = correlationId !== undefined && !statesId(outlet, contents);
  const value = isSampled ? without(whole, channel.correlationSteps ?? []) : whole;
  const { headers, validate } = options;
  const written = channel.write(value, {
    message: outlet.only?.name,
    headers,
    correlationId,
    validate,
    encode,
  });
  // The contract's type is that of its own encoding.
  const contentType = encode ? undefined : written.contentType;
  const added = dialect.carriesHeaders ? { contentType, headers: written.headers } : {};
  const bytes = encode ? written.payload : payloadOf(written, outlet, contents);
  return { bytes, options: { ...bound, ...added }, message: written.message };
}
