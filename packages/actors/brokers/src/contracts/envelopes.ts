import {
  verdictOf,
  type Direction,
  type EventMatch,
  type EventVerdict,
  type Operation,
  type WireEvent,
} from '@rehearsal/contract';
import { withCloudEventData, type CloudEvent } from '@rehearsal/http';
import { getField, isPlainObject, mapFields } from '@rehearsal/support';
import { fieldsOf, fixedTypesOf, hasEnvelopeSchema, messageIn, messagesOf } from './declared-messages';

// A CloudEvent's body is its data, but its contract may describe either that or the whole envelope.

type Judge = (wire: WireEvent) => EventVerdict | undefined;

const ATTRIBUTES = ['id', 'type', 'source', 'subject', 'time', 'datacontenttype', 'dataschema'];

/** Whether the message is a structured CloudEvent by its contract. */
export function isEnvelope(operation: Operation, direction: Direction): boolean {
  return messagesOf({ operation, direction }).some(hasEnvelopeSchema);
}

/** Data often has an `id` or a `type` of its own, so such names alone say nothing. */
function describesEnvelope(match: EventMatch, { type, data, attributes }: CloudEvent): boolean {
  const message = messageIn(match);
  if (message === undefined) return false;
  const fields = fieldsOf(message);
  if (fields.has('specversion') || fields.has('data_base64')) return true;
  const isInData = (name: string): boolean => getField(data, name) !== undefined;
  const others = [...fields.keys()].filter(
    (name) => name !== 'data' && !ATTRIBUTES.includes(name) && attributes[name] === undefined,
  );
  const content = fields.get('data');
  if (content === undefined)
    return others.length === 0 && !isInData('type') && fixedTypesOf(message).includes(type);
  if (isInData('data') || others.some(isInData)) return false;
  const isScalar = ['string', 'number', 'boolean'].includes(content.shape.kind);
  return !(content.minOccurs === 0 && isScalar && isPlainObject(data));
}

function dataOf(wire: WireEvent, { mode, data, bytes }: CloudEvent): WireEvent {
  if (mode === 'binary') return wire;
  const payload = bytes ?? (typeof data === 'string' ? Buffer.from(data) : wire.payload);
  const problem = Buffer.isBuffer(data) ? 'Its data_base64 is not JSON.' : undefined;
  return { ...wire, payload, value: data, problem };
}

/** Headers are text, so an attribute that is refused as such is tried as the integer or the Boolean that it spells. */
function judgeBinary(
  wire: WireEvent,
  { attributes, data }: CloudEvent,
  judge: Judge,
): EventVerdict | undefined {
  const judgeWith = (given: object): EventVerdict | undefined =>
    judge({ ...wire, value: { ...given, data }, problem: undefined });
  const verdict = judgeWith(attributes);
  const isTyped = (name: string): boolean =>
    !ATTRIBUTES.includes(name) &&
    /^(0|-?[1-9]\d{0,14}|true|false)$/.test(String(getField(attributes, name))) &&
    verdict?.violations.some(({ path }) => path === name) === true;
  if (!verdict?.violations.some(({ path }) => isTyped(path))) return verdict;
  return judgeWith(
    mapFields(attributes, (text, name): unknown => (isTyped(name) ? JSON.parse(String(text)) : text)),
  );
}

/** JSON that came in base64 is judged as `data`, unless the schema speaks of `data_base64`. */
function judgeStructured(wire: WireEvent, event: CloudEvent, judge: Judge): EventVerdict | undefined {
  const verdict = judge(wire);
  if (event.bytes === undefined || event.data === event.bytes) return verdict;
  const declares = (match: EventMatch): boolean =>
    messagesOf(match).some((message) => fieldsOf(message).has('data_base64'));
  if (verdict?.matches.some(declares)) return verdict;
  return judge({ ...wire, value: withCloudEventData(event, wire.value, event.data) });
}

/** Has each operation judge the part that it describes. */
export function judgeCloudEvent(wire: WireEvent, event: CloudEvent, judge: Judge): EventVerdict | undefined {
  const ofData = judge(dataOf(wire, event));
  const isWhole = (match: EventMatch): boolean => describesEnvelope(match, event);
  if (ofData === undefined || (ofData.isDecoded && !ofData.matches.some(isWhole))) return ofData;
  const ofWhole = (event.mode === 'binary' ? judgeBinary : judgeStructured)(wire, event, judge);
  const matches = [
    ...(ofWhole?.matches.filter(isWhole) ?? []),
    ...ofData.matches.filter((one) => !isWhole(one)),
  ];
  return verdictOf(matches) ?? ofData;
}
