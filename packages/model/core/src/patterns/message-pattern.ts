import { unescape } from 'node:querystring';
import { types } from 'node:util';
import {
  formatValue,
  isAsymmetricMatcher,
  isPlainObject,
  joinPath,
  mapFields,
  suggest,
  UsageError,
  type AsymmetricMatcher,
} from '@rehearsal/support';
import { receiversOf, sizeOfBody } from '../messages/describe-message';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import { Message } from '../messages/message';
import { lowerCaseNames, type MessageKind, type Outcome } from '../messages/message-parts';
import { compareValues, type Difference } from './compare-values';
import { matchesAsBytes } from './binary-metadata';
import { callNameOf, fitTemplate, fitTopic, matchesOperation } from './path-template';
import { compareGroup, comparePosition, matchesAsKey, outcomeFor } from './record-match';
import { unknownToSpans } from './unknown-to-spans';

/** The value itself, or something that tests for it. */
export type Expected<Value> = Value | RegExp | AsymmetricMatcher | ((actual: Value) => boolean);

/** A partial message. Without a `kind`, `failed`, a `status` or `answers`, it matches requests, events and frames; with `trailers`, replies too. */
export interface MessagePattern {
  readonly kind?: Expected<MessageKind>;
  readonly failed?: boolean;
  readonly from?: Expected<string | undefined>;
  /** For an event, any of its receivers. */
  readonly to?: Expected<string | undefined>;
  readonly fromService?: Expected<string>;
  readonly toService?: Expected<string>;
  /** For a Kafka record, any group that has a delivery of it. With `to` or `toService`, both hold of one delivery. */
  readonly group?: Expected<string | undefined>;
  readonly operation?: Expected<string | undefined>;
  /** Its name, or any id that its messages carry. */
  readonly conversation?: Expected<string>;
  readonly answers?: MessagePattern | Message;
  /** For frames: the request that opened their stream, or a pattern for it. `{}` is any stream. */
  readonly stream?: MessagePattern | Message | undefined;
  readonly method?: Expected<string>;
  readonly url?: Expected<string>;
  /** A Kafka record's key. */
  readonly key?: unknown;
  readonly partition?: Expected<number>;
  readonly offset?: Expected<number>;
  readonly status?: Expected<number>;
  readonly outcome?: Expected<Outcome>;
  readonly injected?: unknown;
  readonly deliveries?: unknown;
  readonly mocked?: boolean;
  readonly headers?: object;
  readonly trailers?: object;
  readonly soapHeaders?: object;
  readonly path?: object;
  readonly query?: object;
  readonly body?: unknown;
  readonly violations?: unknown;
}

/** Cheapest first: the later ones need the payload decoded. */
export const PATTERN_FIELDS = [
  ...(['from', 'to', 'fromService', 'toService', 'method', 'url', 'status', 'outcome', 'injected'] as const),
  ...(['group', 'partition', 'offset', 'key'] as const),
  ...([
    'deliveries',
    'mocked',
    'headers',
    'trailers',
    'kind',
    'failed',
    'operation',
    'answers',
    'stream',
  ] as const),
  ...(['conversation', 'path', 'query', HEADER_ITEMS_FIELD, 'body', 'violations'] as const),
] satisfies (keyof MessagePattern)[];

const KINDS = ['request', 'response', 'fault', 'event'];
const OUTCOMES = ['pending', 'delivered', 'dropped', 'aborted', 'failed', 'acknowledged', 'rejected'];

function checkChoice(what: string, given: unknown, known: readonly string[]): void {
  if (typeof given === 'string' && !known.includes(given))
    throw new UsageError(`There is no ${what} "${given}". ${suggest(given, known)}`);
}

const SCALAR_FIELDS = {
  ...Object.fromEntries(
    [
      'kind',
      'from',
      'to',
      'fromService',
      'toService',
      'group',
      'operation',
      'conversation',
      'method',
      'url',
      'outcome',
    ].map((field) => [field, 'string']),
  ),
  ...{ status: 'number', partition: 'number', offset: 'number', failed: 'boolean', mocked: 'boolean' },
};

function checkScalar(field: string, given: unknown, type: string): void {
  const isTest =
    typeof given === 'function' || isAsymmetricMatcher(given) || (types.isRegExp(given) && type === 'string');
  if (given === undefined || typeof given === type || isTest) return;
  const advice = Array.isArray(given) ? ' For any of several, write a function.' : '';
  const shown = typeof given === 'object' && !Array.isArray(given) ? 'an object' : formatValue(given, 60);
  throw new UsageError(`A pattern's ${field} is a ${type} or a test for one, not ${shown}.${advice}`);
}

/** Refuses a pattern that could never match, so that a negated assertion cannot pass by a slip. */
export function checkPattern(pattern: MessagePattern): MessagePattern {
  if (!isPlainObject(pattern)) {
    throw new UsageError(`A pattern is an object such as { operation: "pay" }, not ${formatValue(pattern)}.`);
  }
  for (const name of Object.keys(pattern)) {
    if (!(PATTERN_FIELDS as string[]).includes(name)) {
      const advice = `${suggest(name, PATTERN_FIELDS)} The payload's fields go under "body".`;
      throw new UsageError(`A pattern has no field "${name}". ${advice}`);
    }
  }
  checkChoice('kind of message', pattern.kind, KINDS);
  checkChoice('outcome', pattern.outcome, OUTCOMES);
  checkStatus(pattern.status);
  for (const [field, type] of Object.entries(SCALAR_FIELDS)) checkScalar(field, pattern[field], type);
  if (isPlainObject(pattern.answers)) checkPattern(pattern.answers);
  checkStream(pattern.stream);
  return pattern;
}

function checkStatus(status: unknown): void {
  if (typeof status !== 'string' && !(typeof status === 'number' && status < 100)) return;
  const isCode = typeof status === 'number' || /^[A-Z_]+$/.test(status);
  const code = typeof status === 'string' ? status : 'NOT_FOUND';
  const advice = !isCode
    ? ''
    : status === 0 || status === 'OK'
      ? " It is HTTP's. For a call that succeeded, write failed: false."
      : ` It is HTTP's. For a call's own status, write failed: true, body: { code: '${code}' }.`;
  throw new UsageError(`A pattern's status is a number such as 200, not ${formatValue(status)}.${advice}`);
}

function checkStream(stream: unknown): void {
  if (stream === undefined || stream instanceof Message || isAsymmetricMatcher(stream)) return;
  if (isPlainObject(stream)) return void checkPattern(stream);
  throw new UsageError(
    `A pattern's stream is the request that opened it or a pattern for that, not ${formatValue(stream, 60)}. For any stream, write stream: {}.`,
  );
}

/** Whether it asks for frames alone. */
export function isForFrames({ stream }: MessagePattern): boolean {
  return stream !== undefined;
}

/** Whether it asks for replies alone. */
export function isForReplies({ kind, failed, status, answers }: MessagePattern): boolean {
  if (kind === 'request' || kind === 'event') return false;
  return typeof kind === 'string' || (failed ?? status ?? answers) !== undefined;
}

/** Whether it asks for answers in a way that an event can be one. */
export function isForAnswerEvents({ kind = 'event', failed, status, answers }: MessagePattern): boolean {
  return (
    answers !== undefined && (kind === 'event' || typeof kind !== 'string') && !failed && status === undefined
  );
}

/** An operation alone means the request, though an event that answers it has that operation too. */
function meansRequestOf(
  { operation, from, to, fromService, toService, group }: MessagePattern,
  answer: Message,
): boolean {
  if (operation === undefined || (from ?? to ?? fromService ?? toService ?? group) !== undefined)
    return false;
  if (typeof operation === 'string' && fitTopic(operation, answer)) return false;
  return !answer.otherNames.some((name) => compareValues(operation, name));
}

/** The other values under which a field also matches. */
function alternativesOf(message: Message, field: keyof MessagePattern): readonly unknown[] {
  if (field === 'conversation') return message.recording.conversations.idsOf(message);
  if (message.deliveries.length < 2) return [];
  if (field === 'to') return receiversOf(message);
  return field === 'toService' ? message.deliveries.map((delivery) => delivery.toService) : [];
}

/** A browser calls a server-sent event that has no name `message`. A function sees the headers as they came. */
function matchesByDefaultName(expected: unknown, { stream, headers }: Message): boolean {
  if (stream === undefined || stream.headers.upgrade !== undefined || headers.event !== undefined)
    return false;
  const isNamed = isPlainObject(expected) && typeof expected.event !== 'function';
  return isNamed && compareValues(expected, { ...headers, event: 'message' });
}

function matchesOtherwise(expected: unknown, message: Message, field: keyof MessagePattern): boolean {
  // A test such as (kind) => kind !== 'fault' would always find one of two names to its liking, so it gets only one.
  const isPositiveMatcher = isAsymmetricMatcher(expected) && !Reflect.get(expected, 'inverse');
  const isNamed = (name: string | undefined): boolean =>
    (typeof expected === 'string' || types.isRegExp(expected) || isPositiveMatcher) &&
    compareValues(expected, name);
  if (field === 'operation')
    return typeof expected === 'string'
      ? matchesOperation(expected, message)
      : isNamed(message.route) || message.otherNames.some(isNamed);
  if (field === 'headers' && matchesByDefaultName(expected, message)) return true;
  if (field === 'headers' || field === 'trailers') return matchesAsBytes(expected, message[field]);
  if (field === 'key') return matchesAsKey(expected, message);
  if (field === 'method') return typeof expected === 'string' && expected.toUpperCase() === message.method;
  if (field === 'kind') return isNamed('fault') && message.failed;
  return alternativesOf(message, field).some((other) => compareValues(expected, other));
}

/** With no contract, a path has the parameters that the pattern's template names. */
function pathOf({ operation }: MessagePattern, message: Message): unknown {
  const isPlain = typeof operation === 'string' && message.route === undefined;
  const inTopic = isPlain && fitTopic(operation, message);
  if (inTopic && message.operation !== message.url) return { ...inTopic, ...message.path };
  const holes = isPlain ? fitTemplate(operation, callNameOf(message)) : undefined;
  if (holes === undefined || Object.keys(message.path).length > 0) return message.path;
  return mapFields(holes, (text) => unescape(text as string));
}

/** Spans that come later can change a message's place and time. */
function isSameMessage(one: Message, other: Message): boolean {
  return one.span === undefined ? one.id === other.id && one.time === other.time : one.span === other.span;
}

/** A message's copy in a snapshot is that message too, and a reply or a frame stands for its request. */
function compareRequest(
  expected: unknown,
  request: Message | undefined,
  path: string,
  found?: Difference[],
): boolean {
  if (isAsymmetricMatcher(expected)) return compareValues(expected, request, path, found);
  if (isPlainObject(expected) && request !== undefined) return compareMessage(expected, request, path, found);
  const wanted = (expected as Message | undefined)?.opener;
  if (expected === request || (request && wanted && isSameMessage(wanted, request))) return true;
  found?.push({ path, expected, received: request });
  return false;
}

function compareKindByDefault(
  pattern: MessagePattern,
  message: Message,
  path: string,
  found?: Difference[],
): boolean {
  if (pattern.kind !== undefined) return true;
  if (isForReplies(pattern)) {
    // The other fields that only a reply has tell a request apart by themselves.
    if (pattern.failed !== false || message.kind === 'response' || message.kind === 'fault') return true;
    found?.push({ path: joinPath(path, 'kind'), expected: 'response', received: message.kind });
    return false;
  }
  // Trailers are mostly a reply's.
  if (pattern.trailers !== undefined && message.kind !== 'event') return true;
  const { kind, answers } = message;
  if (kind === 'event' ? !answers || !meansRequestOf(pattern, message) : kind === 'request' && !answers)
    return true;
  const hint =
    kind === 'event'
      ? 'for the answer to an operation, name its sender or write answers: { operation }'
      : 'without a kind, a pattern matches requests and events';
  found?.push({ path: joinPath(path, 'kind'), expected: 'request', received: message.kind, hint });
  return false;
}

function fieldsOf(pattern: MessagePattern): (keyof MessagePattern)[] {
  const given = Object.keys(pattern);
  return PATTERN_FIELDS.filter((field) => given.includes(field));
}

function compareMessage(
  pattern: MessagePattern,
  message: Message,
  path: string,
  found?: Difference[],
): boolean {
  let same = compareKindByDefault(pattern, message, path, found);
  let doubt: (() => Error) | undefined;
  for (const field of fieldsOf(pattern)) {
    if (!same && found === undefined) return false;
    const expected: unknown =
      field === 'headers' || field === 'trailers' ? lowerCaseNames(pattern[field]) : pattern[field];
    // `from: undefined` asks for an unknown sender; an undefined kind only leaves the default in place.
    if (expected === undefined && field === 'kind') continue;
    const place = found ? joinPath(path, field) : path;
    const unknown = message.span === undefined ? undefined : unknownToSpans(field, expected, message);
    if (unknown) doubt ??= unknown;
    else if (field === 'answers' || field === 'stream')
      same = compareRequest(expected, message[field], place, found) && same;
    else if (field === 'group') same = compareGroup(pattern, message, place, found) && same;
    else if (field === 'outcome')
      same = compareValues(expected, outcomeFor(pattern, message), place, found) && same;
    else if (field === 'partition' || field === 'offset')
      same = comparePosition(expected, message[field], message, place, found) && same;
    else if (matchesOtherwise(expected, message, field)) continue;
    else
      same =
        compareValues(expected, field === 'path' ? pathOf(pattern, message) : message[field], place, found) &&
        same;
  }
  if (doubt && same && found === undefined) throw doubt();
  return same;
}

export function matchesPattern(pattern: MessagePattern, message: Message): boolean {
  return compareMessage(pattern, message, '');
}

function withoutBytes(difference: Difference, message: Message): Difference {
  const owner = difference.path === 'body' ? message : message.opener;
  const size = /^((answers|stream)\.)?body$/.test(difference.path) ? sizeOfBody(owner) : undefined;
  return size === undefined ? difference : { ...difference, received: size, hint: 'no contract reads these' };
}

export function patternDifferences(pattern: MessagePattern, message: Message): Difference[] {
  const found: Difference[] = [];
  compareMessage(pattern, message, '', found);
  return found.map((one) => withoutBytes(one, message));
}
