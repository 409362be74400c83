import {
  checkPattern,
  formatDifferences,
  matchesPattern,
  type Message,
  type MessagePattern,
  type Trace,
} from '@rehearsal/core';
import { checkOptionNames } from '@rehearsal/support';
import {
  Expectation,
  HOLDS,
  vacuous,
  violated,
  type FieldUse,
  type Finding,
  type Parting,
} from '../expectation';
import { alignMessages } from '../messages/align-messages';
import { findReversal } from '../messages/causal-order';
import { contentOf, isUsualId, payloadOf } from '../messages/message-content';
import { isHeartbeat } from '../silences/heartbeats';
import { differencesBetween } from '../values/differences';
import { checkPaths, fieldTest, type FieldTest } from '../values/field-paths';
import { outlineOf, type Outline, type OutlineRules } from '../values/outline';
import { findRenaming } from '../values/renaming';
import { checkPatterns } from './check-patterns';
import { checkWord } from './check-word';

export interface SameMessagesOptions {
  /** The messages to compare, with their replies. Default: all. */
  readonly only?: MessagePattern | readonly MessagePattern[] | undefined;
  /** The messages to leave out, with their replies, such as the test's own. */
  readonly except?: MessagePattern | readonly MessagePattern[] | undefined;
  /** Fields to leave out. A path means every field whose own path ends with it. */
  readonly ignore?: string | readonly string[] | undefined;
  /** Fields with generated ids. Default: those named `id`, `uuid` or `traceparent`, or like `orderId` or `order_id`. */
  readonly ids?: string | readonly string[] | undefined;
  /** Lists whose order means nothing. */
  readonly unordered?: string | readonly string[] | undefined;
  /** `any` lets messages come in any order. Default: `causal`. */
  readonly order?: 'causal' | 'any' | undefined;
}

/** A user's `status` means a field of the payload, not the HTTP status beside it. */
function inPayload(test: FieldTest): FieldTest {
  return (names) => {
    const start = names.findIndex((name) => name !== 'answers');
    return ['body', 'key', 'path', 'query'].includes(names[start] ?? '') && test(names);
  };
}

/** A key that looks generated is mostly a copy of some id, whatever the user calls that. */
function orKey(test: FieldTest): FieldTest {
  return (names) => test(names) || names.filter((name) => name !== 'answers').join() === 'key,id';
}

function explainParting({ source, followUp }: Parting, rules: OutlineRules): string {
  if (source === undefined) return `Only the follow-up has ${String(followUp)}`;
  if (followUp === undefined) return `Only the source has ${String(source)}`;
  const [first, second] = [source, followUp].map((message) => outlineOf(contentOf(message), rules).value);
  return `The follow-up's #${followUp.number} differs from the source's #${source.number}:\n${formatDifferences(differencesBetween(first, second), source.redactor)}`;
}

function compare(source: Message[], followUp: Message[], rules: OutlineRules, isOrdered: boolean): Finding {
  const outlines = (messages: Message[]): Outline[] =>
    messages.map((message) => outlineOf(contentOf(message), rules));
  const { partners, conflict } = findRenaming(outlines(source), outlines(followUp));
  const rows = conflict ? alignMessages(source, followUp, rules) : [];
  if (conflict === 'content') {
    const parting = rows.find(({ isSame }) => !isSame) ?? {};
    return violated(explainParting(parting, rules), undefined, parting);
  }
  if (conflict === 'ids') {
    const odd = source[partners.indexOf(undefined)];
    const reason = `No renaming of ids turns one execution into the other: an id in this message recurs elsewhere in only one of them.\n  ${String(odd)}`;
    return violated(
      reason,
      undefined,
      rows.find((row) => row.source === odd),
    );
  }
  const pairs = new Map(
    source.map((message, place) => [message, followUp[partners[place] ?? -1] ?? message]),
  );
  const reversal = isOrdered ? findReversal(pairs) : undefined;
  if (reversal === undefined) return source.length > 0 ? HOLDS : vacuous('there was no message to compare');
  const [first, second] = reversal;
  const reason = `In the source the first of these led up to the second. In the follow-up it is the other way round.\n  ${String(first)}\n  ${String(second)}`;
  return violated(reason, undefined, { source: first, followUp: pairs.get(second) });
}

/** The same messages, up to a renaming of generated ids and the order of those that do not depend on each other. */
export function sameMessages(options: SameMessagesOptions = {}): Expectation {
  checkOptionNames('sameMessages', options, ['only', 'except', 'ignore', 'ids', 'unordered', 'order']);
  const only = options.only && checkPatterns('only', options.only);
  const except = [options.except ?? []].flat().map(checkPattern);
  const fits = (patterns: MessagePattern[], message: Message): boolean =>
    patterns.some(
      (pattern) =>
        matchesPattern(pattern, message) ||
        (message.answers !== undefined && matchesPattern(pattern, message.answers)),
    );
  const chosen = ({ messages }: Trace): Message[] =>
    messages.filter(
      (message) =>
        !isHeartbeat(message) && (only === undefined || fits(only, message)) && !fits(except, message),
    );
  const order = checkWord('order', options.order, 'causal', 'any');
  const rules = {
    isIgnored: inPayload(fieldTest('ignore', options.ignore)),
    isId: inPayload(options.ids === undefined ? isUsualId : orKey(fieldTest('ids', options.ids))),
    isUnordered: inPayload(fieldTest('unordered', options.unordered)),
  };
  const fields = (['ignore', 'ids', 'unordered'] as const).map((option): FieldUse => ({
    option,
    paths: checkPaths(option, options[option] ?? []),
    read: ({ trace }) => trace.messages.map(payloadOf),
  }));
  return Expectation.pairwise(
    'sameMessages',
    (source, followUp) => compare(chosen(source.trace), chosen(followUp.trace), rules, order === 'causal'),
    {
      readsMessages: true,
      messageScope: { rules, choose: ({ trace }) => chosen(trace) },
      patterns: [...(only ?? []), ...except],
      fields,
    },
  );
}
