import {
  isAsymmetricMatcher,
  isPlainObject,
  mapFields,
  REDACTED,
  splitPath,
  valueAt,
} from '@rehearsal/support';
import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import type { Message } from '../messages/message';
import { plainValue } from '../messages/plain-value';
import { matchesPattern, patternDifferences, type MessagePattern } from '../patterns/message-pattern';
import { formatViolations } from '../validation-error';
import type { Violation } from '../violation';
import { declaredFor, mayBeUndeclared, streamingSidesFor } from './declared-frames';
import { textOf, type Knowledge, type Reach } from './inquiry';
import { isOpenTo, operationsFor } from './operations';
import { slipFor } from './slip';
import { openerIn } from './streams';
import { isUndeclaredField } from './terms';
import { calleesFor, mayBeEvent } from './unknown-operation';

const PARTS = ['body', 'path', 'query'] as const;
const CARRIED = [...PARTS, 'headers', 'trailers', HEADER_ITEMS_FIELD] as const;
/** Enough to show what fields there are, without decoding a long trace. */
const MOST_READ = 100;

/** `expect.objectContaining` names fields as a partial value does. */
function unwrapped(expected: unknown): unknown {
  if (isAsymmetricMatcher(expected)) {
    const isPartial = /^(Object|Array)Containing$/.test(expected.toString());
    return isPartial ? unwrapped(expected.sample) : expected;
  }
  if (Array.isArray(expected)) return expected.map(unwrapped);
  return isPlainObject(expected) ? mapFields(expected, unwrapped) : expected;
}

function fieldAt(message: Message, path: string): unknown {
  return valueAt(plainValue(Object.fromEntries(CARRIED.map((part) => [part, message[part]]))), path);
}

interface Misfit {
  readonly name?: string;
  readonly found: readonly Violation[];
}

const FITS: Misfit = { found: [] };

/** For each operation or broker that the pattern may be about, why it does not fit. Lazy, since shapes are dear. */
function* misfitsOf(pattern: MessagePattern, reach: Reach, knowledge: Knowledge): Generator<Misfit> {
  const answers = isPlainObject(pattern.answers) ? pattern.answers : {};
  const name = textOf(pattern.operation) ?? textOf(answers.operation);
  const url = name === undefined ? textOf(pattern.url) : undefined;
  const isEvent = name === undefined && mayBeEvent(pattern, reach, knowledge);
  // A call's url is a path.
  const isTopic = isEvent && url !== undefined && !/^(\/|https?:)/.test(url);
  let isCall = false;
  for (const callee of isTopic ? [] : calleesFor(pattern, reach, knowledge)) {
    const terms = callee.terms();
    if (isOpenTo(name, terms)) yield FITS;
    for (const operation of operationsFor(name, terms)) {
      isCall = true;
      if (reach.requests) yield { name: operation.name, found: operation.misfits(pattern, false) };
      if (reach.replies) yield { name: operation.name, found: operation.misfits(pattern, true) };
    }
  }
  const { vocabulary } = knowledge;
  if (reach.onlyFrames && mayBeUndeclared(pattern, vocabulary)) yield FITS;
  const mayBeFrame = (reach.events || reach.onlyFrames) && pattern.url === undefined;
  for (const { operation, frames, side } of mayBeFrame ? streamingSidesFor(pattern, vocabulary) : []) {
    isCall = true;
    yield { name: operation.name, found: frames.misfits(pattern, side) };
  }
  if (isEvent)
    for (const broker of vocabulary.brokers)
      yield url === undefined ? FITS : { name: url, found: broker.misfits(url, pattern) };
  if (name === undefined) return;
  for (const broker of reach.events ? vocabulary.brokers : []) {
    if (!isCall || [...broker.names()].includes(name)) yield { name, found: broker.misfits(name, pattern) };
  }
}

function breachOfContracts(
  pattern: MessagePattern,
  reach: Reach,
  knowledge: Knowledge,
  alike: readonly Message[],
): string | undefined {
  const isSeen = (misfit: Violation): boolean =>
    isUndeclaredField(misfit) && alike.some((one) => fieldAt(one, misfit.path) !== undefined);
  // The operation that was meant has the field, or one like it, or at least a body.
  const weightOf = (misfit: Violation): number => {
    if (!isUndeclaredField(misfit)) return /^\w+$/.test(misfit.path) ? 4 : 1;
    return misfit.message.includes('Did you mean') ? 2 : 3;
  };
  let nearest: (Misfit & { readonly weight: number }) | undefined;
  for (const { name, found: all } of misfitsOf(pattern, reach, knowledge)) {
    const found = all.filter((misfit) => !isSeen(misfit));
    if (found.length === 0) return undefined;
    const weight = found.reduce((sum, misfit) => sum + weightOf(misfit), 0);
    if (weight < (nearest?.weight ?? Infinity)) nearest = { name, found, weight };
  }
  if (nearest === undefined) return undefined;
  const headline =
    (pattern.operation ?? openerIn(pattern).operation) === undefined && nearest.name !== pattern.url
      ? 'it fits no operation. The nearest is'
      : 'it does not fit';
  const advice = 'To look for what the contract does not allow, use toBeValid, or a function in that place.';
  return `${headline} "${nearest.name}":\n${formatViolations(nearest.found, alike[0]?.redactor)}\n${advice}`;
}

/** Tells of a slip for a status or a value of an enumeration, which a procedure's messages give by name. */
function mistakenName(
  path: string,
  expected: unknown,
  received: unknown,
  alike: readonly Message[],
): string | undefined {
  if (typeof received !== 'string' || !/^[A-Z][A-Z_]+$/.test(received)) return undefined;
  const isSlip = typeof expected === 'string' && slipFor(expected, [received]) !== undefined;
  const isNumber = typeof expected === 'number' && path === 'body.code';
  if (!(isSlip || isNumber) || alike.some((one) => fieldAt(one, path) === expected)) return undefined;
  return `no message has that in ${path}. Did you mean "${received}"? If you mean it, write a function in its place.`;
}

/** Where no contract says which fields there are, the messages do. */
function lookAlike(
  pattern: MessagePattern,
  alike: readonly Message[],
  { vocabulary }: Knowledge,
): string | undefined {
  const isUndescribed = ({ isOfProcedure, operation }: Message): boolean =>
    isOfProcedure && declaredFor({ operation }, vocabulary).length === 0;
  const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
  for (const message of alike) {
    for (const { path, expected, received, siblings } of patternDifferences(pattern, message)) {
      const isMistyped = isScalar(expected) && isScalar(received) && String(expected) === String(received);
      if (isMistyped && !alike.some((one) => typeof fieldAt(one, path) === typeof expected))
        return `${path} is a ${typeof received} in these messages, not a ${typeof expected}.`;
      const asName = isUndescribed(message) ? mistakenName(path, expected, received, alike) : undefined;
      if (asName !== undefined) return asName;
      const near = siblings && slipFor(splitPath(path).at(-1) ?? '', siblings);
      if (near !== undefined && !alike.some((one) => fieldAt(one, path) !== undefined))
        return `no message has ${path}. Did you mean "${near}"? If you mean it, write a function in place of the object.`;
    }
  }
  return undefined;
}

/** A stored message that differs from the pattern only where it was redacted may well have matched. */
function redactedMatch(pattern: MessagePattern, alike: readonly Message[]): string | undefined {
  for (const message of alike) {
    const differences = patternDifferences(pattern, message);
    const [first] = differences;
    if (
      first &&
      differences.every(({ received }) => typeof received === 'string' && received.includes(REDACTED))
    )
      return `${first.path} of #${message.number} was redacted when the trace was saved. Check the live trace.`;
  }
  return undefined;
}

/** For the answers to events, which only the messages seen can tell about. */
export function lookAlikeField(given: MessagePattern, knowledge: Knowledge): string | undefined {
  return unknownFields(given, { requests: false, replies: false, events: false }, knowledge);
}

/** Tells of a field or a type that the pattern's messages cannot have. */
export function unknownFields(given: MessagePattern, reach: Reach, knowledge: Knowledge): string | undefined {
  if (CARRIED.every((part) => given[part] === undefined)) return undefined;
  const rest: MessagePattern = Object.fromEntries(
    Object.entries(given).filter(([field]) => !(CARRIED as readonly string[]).includes(field)),
  );
  const pattern = mapFields(given, (value, name) =>
    (PARTS as readonly string[]).includes(name) ? unwrapped(value) : value,
  ) as MessagePattern;
  const alike = knowledge.seen.filter((message) => matchesPattern(rest, message));
  const latest = alike.slice(-MOST_READ);
  const redacted = knowledge.vocabulary.isFromFile ? redactedMatch(given, alike) : undefined;
  // A broker's terms are for the event that asks, not for its answer.
  const isAnswer = latest.some(({ kind, answers }) => kind === 'event' && answers !== undefined);
  const breach = redacted ?? (isAnswer ? undefined : breachOfContracts(pattern, reach, knowledge, latest));
  return breach ?? lookAlike(pattern, latest, knowledge);
}
