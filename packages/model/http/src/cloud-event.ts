import { CLOUD_EVENT_HEADERS, type Headers } from '@rehearsal/core';
import { isPlainObject, setField, type PlainObject } from '@rehearsal/support';
import { parseMediaType } from './media-type';
import { headerOf } from './wire';

/** One CloudEvent, whichever transport and content mode it came in. */
export interface CloudEvent {
  /** `structured`: the payload is an envelope. `binary`: the attributes are headers, and the payload is the data. */
  readonly mode: 'structured' | 'binary';
  readonly type: string;
  /** `id`, `source`, `type` and the rest, by their bare names. */
  readonly attributes: Readonly<PlainObject>;
  /** Bytes, if it came as `data_base64`. Undefined if there is none. */
  readonly data: unknown;
  /** What came as `data_base64`, whatever is later made of `data`. */
  readonly bytes?: Buffer | undefined;
}

const ATTRIBUTE_NAME = /^[a-z0-9]+$/;
const STRUCTURED = /^application\/cloudevents(\+|$)/;
const BATCH = /^application\/cloudevents-batch(\+|$)/;

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

/** Senders that use no SDK often write the version or the id as a number. */
function isComplete({ specversion, id, source, type }: Readonly<PlainObject>): boolean {
  const isGiven = (value: unknown): boolean => isText(value) || typeof value === 'number';
  return isGiven(specversion) && isText(type) && isGiven(id) && isText(source);
}

/** HTTP alone quotes and percent-encodes a value. Many senders do neither, so what does not decode is kept. */
function decodeHttpValue(value: string): string {
  const bare = /^"(?:[^"\\]|\\.)*"$/.test(value) ? value.slice(1, -1).replace(/\\(.)/g, '$1') : value;
  try {
    return decodeURIComponent(bare);
  } catch {
    return bare;
  }
}

function attributesIn(headers: Headers, prefix: string): PlainObject {
  const attributes: PlainObject = {};
  for (const header of Object.keys(headers)) {
    const name = header.slice(prefix.length);
    if (!header.startsWith(prefix) || !ATTRIBUTE_NAME.test(name)) continue;
    const value = headerOf(headers, header);
    if (value !== undefined) attributes[name] = prefix === 'ce-' ? decodeHttpValue(value) : value;
  }
  const contentType = headerOf(headers, 'content-type');
  return contentType === undefined ? attributes : { ...attributes, datacontenttype: contentType };
}

function fromHeaders(headers: Headers, prefix: string, data: unknown): CloudEvent | undefined {
  const attributes = attributesIn(headers, prefix);
  const { type } = attributes;
  return isText(type) && isComplete(attributes) ? { mode: 'binary', type, attributes, data } : undefined;
}

function fromEnvelope(envelope: PlainObject): CloudEvent | undefined {
  const { type, data, data_base64: encoded } = envelope;
  if (!isText(type)) return undefined;
  const attributes: PlainObject = {};
  for (const [name, value] of Object.entries(envelope)) {
    if (value !== null && name !== 'data' && name !== 'data_base64') setField(attributes, name, value);
  }
  const bytes = typeof encoded === 'string' ? Buffer.from(encoded, 'base64') : undefined;
  return { mode: 'structured', type, attributes, data: bytes ?? data, bytes };
}

/** Whether its media type says that the payload is the envelope of one event. */
export function isStructuredCloudEvent(headers: Headers): boolean {
  return STRUCTURED.test(parseMediaType(headerOf(headers, 'content-type')).type);
}

/**
 * The CloudEvent that a message is, if it is one. A batch is none, since it has no one type.
 * @param headers By lower-case name.
 * @param value Its payload, already parsed.
 */
export function readCloudEvent(headers: Headers, value: unknown): CloudEvent | undefined {
  const prefix = CLOUD_EVENT_HEADERS.find(({ version }) => headers[version] !== undefined)?.prefix;
  const envelope = isPlainObject(value) ? value : undefined;
  if (prefix === undefined && envelope?.type === undefined) return undefined;
  const { type: mediaType } = parseMediaType(headerOf(headers, 'content-type'));
  if (BATCH.test(mediaType)) return undefined;
  // The media type outranks the headers, which a structured event may repeat.
  const declared = envelope && STRUCTURED.test(mediaType) ? fromEnvelope(envelope) : undefined;
  if (declared) return declared;
  const binary = prefix === undefined ? undefined : fromHeaders(headers, prefix, value);
  return binary ?? (envelope && isComplete(envelope) ? fromEnvelope(envelope) : undefined);
}

/** The payload `value`, which `event` was read from, with other data. The attributes stay, in their order. */
export function withCloudEventData(event: CloudEvent, value: unknown, data: unknown): unknown {
  if (event.mode === 'binary' || !isPlainObject(value)) return data;
  const isBytes = ArrayBuffer.isView(data);
  const [name, other] = isBytes ? ['data_base64', 'data'] : ['data', 'data_base64'];
  const content = isBytes
    ? Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString('base64')
    : data;
  const fields = Object.entries({ ...value, [name]: content });
  return Object.fromEntries(fields.filter(([field, held]) => field !== other && held !== undefined));
}
