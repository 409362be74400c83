import {
  hasArrived,
  matchesPattern,
  Recording,
  Redactor,
  type Message,
  type MessagePattern,
} from '@rehearsal/core';
import type { PlainObject } from '@rehearsal/support';
import type { Word } from '../automata/automaton';
import type { Truth } from '../automata/scenario-steps';
import type { StateBound } from '../automata/state-bound';
import type { CompiledLabel } from '../compiling/compile-label';
import { EXECUTIONS } from '../compiling/compile-pattern';
import { patternsOf, type RulePattern } from '../definition/label';
import { formatLabel } from '../explaining/format-label';
import { messageClasses } from './message-classes';
import { isLabelTrue, propositionOf } from './proposition';
import { toRecord } from './to-record';
import { ValueSorter } from './value-classes';

/** Patterns that tell the messages which arrive from those which do not. */
const ARRIVED: readonly MessagePattern[] = [
  { kind: 'request', outcome: /^(delivered|aborted|acknowledged)$/ },
  { kind: 'event', outcome: /^(delivered|rejected|acknowledged)$/ },
  { kind: /^(response|fault)$/, outcome: /^(delivered|acknowledged)$/ },
];

/** The messages that match the same patterns, and so are all one to an automaton. */
export interface Letter {
  /** Those of one such message. */
  readonly fields: PlainObject;
  readonly patterns: ReadonlySet<RulePattern>;
  readonly isTrue: Truth;
}

/**
 * The sorts of message that some labels tell apart. Each letter is a real message, so patterns that exclude each
 * other, such as two operations, are never true together. Letters that match fewer patterns come first.
 */
export class Alphabet {
  readonly letters: readonly Letter[];
  readonly spansExecutions: boolean;
  readonly #propositions: readonly (readonly [RulePattern, MessagePattern])[];
  /** Every message is taken to arrive, unless a pattern speaks of outcomes. */
  readonly #knowsLoss: boolean;
  readonly #numbers: ReadonlyMap<string, number>;

  constructor(labels: readonly CompiledLabel[], bound: StateBound) {
    const patterns = [...new Set(labels.flatMap(({ source }) => patternsOf(source)))];
    this.#propositions = patterns.map((pattern) => [pattern, propositionOf(pattern)]);
    this.spansExecutions = patterns.some(({ execution }) => execution !== undefined);
    this.#knowsLoss = patterns.some((pattern) => 'outcome' in pattern);

    const found = new Map<string, Letter>();
    const classes = messageClasses(
      [...this.#propositions.map(([, proposition]) => proposition), ...(this.#knowsLoss ? ARRIVED : [])],
      new ValueSorter(bound),
    );
    const inExecutions = (fields: PlainObject): PlainObject[] =>
      EXECUTIONS.map((execution) => ({ ...fields, execution }));
    for (const fields of this.spansExecutions ? classes.flatMap(inExecutions) : classes) {
      const { key, matched, isLost } = this.#read(Recording.draft(toRecord(fields)));
      const isTrue: Truth = ({ source, counting }) =>
        isLabelTrue(source, matched, isLost && counting === 'arrived');
      if (!found.has(key)) found.set(key, { fields, patterns: matched, isTrue });
    }
    const entries = [...found].sort(([, one], [, other]) => one.patterns.size - other.patterns.size);
    this.letters = entries.map(([, letter]) => letter);
    this.#numbers = new Map(entries.map(([key], number) => [key, number]));
    labels.forEach((label) => this.#checkCovers(label));
  }

  get all(): Word {
    return [...this.letters.keys()];
  }

  at(number: number): Letter {
    return this.letters[number] as Letter;
  }

  /** None for a message of a sort that was not foreseen, such as an event with several receivers. */
  letterOf(message: Message): number | undefined {
    return this.#numbers.get(this.#read(message).key);
  }

  #read(message: Message): { key: string; matched: Set<RulePattern>; isLost: boolean } {
    const execution = this.spansExecutions ? message.conversation : undefined;
    const truths = this.#propositions.map(
      ([pattern, proposition]) =>
        (pattern.execution ?? execution) === execution && matchesPattern(proposition, message),
    );
    const matched = new Set(
      this.#propositions.filter((_, place) => truths[place]).map(([pattern]) => pattern),
    );
    const isLost = this.#knowsLoss && !hasArrived(message);
    return { key: `${execution}:${isLost}:${truths.map(Number).join('')}`, matched, isLost };
  }

  #checkCovers({ source, site }: CompiledLabel): void {
    const unmet = patternsOf(source).find(
      (pattern) => !this.letters.some(({ patterns }) => patterns.has(pattern)),
    );
    if (unmet === undefined) return;
    throw site.error(
      `the analysis cannot make a message that matches ${formatLabel(unmet, new Redactor())}. Write it with plain values, joined by anyOf if there are several.`,
    );
  }
}
