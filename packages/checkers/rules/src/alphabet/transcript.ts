import { Recording, Trace, type Message, type MessageOutline, type MessageRecord } from '@rehearsal/core';
import { getField, isPlainObject, mapFields, type PlainObject } from '@rehearsal/support';
import { isRequestField, type RulePattern } from '../definition/label';
import { isVariable } from '../definition/pattern-leaves';
import type { Alphabet } from './alphabet';
import { leavesOf } from './proposition';
import { toRecord } from './to-record';

/** Gives the value for one use of a variable. */
export type ValueSource = (variable: string) => unknown;

const TEXT_FIELDS = ['from', 'to', 'fromService', 'toService', 'group', 'operation', 'method', 'url'];
/** A message has these whether they are given or not. */
const OWN_FIELDS = [
  'id',
  'failed',
  'conversation',
  'outcome',
  'mocked',
  'injected',
  'deliveries',
  'violations',
];

function fillValue(expected: unknown, given: unknown, valueOf: ValueSource): unknown {
  if (isVariable(expected)) return given ?? valueOf(expected.$bind);
  if (!leavesOf(expected as RulePattern).some(isVariable)) return given;
  const inner = (part: unknown, name: string | number): unknown =>
    fillValue(part, getField(given, String(name)), valueOf);
  if (Array.isArray(expected)) return expected.map(inner);
  if (given !== undefined && !isPlainObject(given)) return given;
  const filled = Object.entries(mapFields(expected as PlainObject, inner)).filter(
    ([, value]) => value !== undefined,
  );
  return { ...given, ...Object.fromEntries(filled) };
}

/** The fields, with a value wherever the pattern has a variable. */
function fillFields(fields: PlainObject, pattern: RulePattern, valueOf: ValueSource): PlainObject {
  const filled = { ...fields };
  for (const [field, expected] of Object.entries(pattern)) {
    if (OWN_FIELDS.includes(field) || !leavesOf(expected as RulePattern).some(isVariable)) continue;
    const given = fields[field];
    if (isRequestField(field))
      filled[field] = fillFields(given as PlainObject, expected as RulePattern, valueOf);
    else if (TEXT_FIELDS.includes(field)) filled[field] = String(fillValue(expected, given, valueOf));
    else filled[field] = fillValue(expected, given, valueOf);
  }
  const { headers } = filled;
  if (!isPlainObject(headers)) return filled;
  return {
    ...filled,
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]),
    ),
  };
}

function isReply({ kind }: { readonly kind?: unknown }): boolean {
  return kind === 'response' || kind === 'fault';
}

/** Writes letters down as messages. A reply answers the latest open request that fits it, and a frame is of the latest. */
export class Transcript {
  readonly #recording = new Recording();
  #open: Message[] = [];
  #time = 0;

  constructor(readonly alphabet: Alphabet) {}

  get trace(): Trace {
    return Trace.from(this.#recording.messages);
  }

  write(letter: number, valueOf: ValueSource): Message {
    const { fields: bare, patterns } = this.alphabet.at(letter);
    const fields = [...patterns].reduce((filled, pattern) => fillFields(filled, pattern, valueOf), bare);
    const keepsLetter = (request: Message): boolean =>
      this.alphabet.letterOf(Recording.draft(toRecord(fields, request))) === letter;
    return this.add({
      ...toRecord(fields, this.#requestsFor(fields).findLast(keepsLetter)),
      time: this.#time,
    });
  }

  /** The message that an outline would be if it came next. */
  preview(outline: MessageOutline | Message): Message {
    const isLinked = isPlainObject(outline) && (isReply(outline) || outline.stream !== undefined);
    if (!isLinked) return Trace.from([outline]).messages[0] as Message;
    const answers = isReply(outline)
      ? ((outline as MessageOutline).answers ?? this.#requestsFor(outline).at(-1)?.id)
      : undefined;
    return Trace.from([...this.#recording.messages, { ...(outline as MessageOutline), answers }]).messages.at(
      -1,
    ) as Message;
  }

  add(record: MessageRecord): Message {
    const { answers, stream, time = 0 } = record;
    this.#time = Math.max(this.#time, time);
    const among = (requests: readonly Message[], request: Message | undefined): Message | undefined =>
      request && requests.find(({ id, operation }) => id === request.id && operation === request.operation);
    const own = among(this.#open, answers);
    const links = { answers: own ?? answers, stream: among(this.#recording.messages, stream) ?? stream };
    const message = this.#recording.add({ ...record, ...links, time: this.#time });
    if (own) this.#open = this.#open.filter((request) => request !== own);
    if (message.kind === 'request') this.#open.push(message);
    return message;
  }

  #requestsFor(fields: PlainObject): Message[] {
    if (fields.stream !== undefined) return this.#recording.messages.filter(({ kind }) => kind === 'request');
    if (!isReply(fields)) return [];
    const agrees = (said: unknown, actual: unknown): boolean => (said ?? actual) === actual;
    return this.#open.filter(
      ({ from, to, operation }) =>
        agrees(fields.to, from) && agrees(fields.from, to) && agrees(fields.operation, operation),
    );
  }
}
