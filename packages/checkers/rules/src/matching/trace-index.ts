import type { Message } from '@rehearsal/core';
import type { Binding, Values } from '../compiling/bound-value';
import type { CompiledLabel } from '../compiling/compile-label';
import type { Execution } from '../compiling/compile-pattern';
import type { Ban } from '../compiling/compiled-rule';
import { countBefore, countWhile, Occurrences, type Occurrence } from './occurrences';
import { AT_ONCE, lastReleaseOf, releaseOf } from './release';

/** The first `length` messages, at positions from 1, indexed by label and by bound value. It can grow. */
export class TraceIndex {
  readonly #occurrences = new Map<CompiledLabel, Occurrences>();
  /** The latest time up to each position. Times are nearly in order; `#disorder` is the most that one lags. */
  readonly #latest: number[] = [];
  #disorder = 0;
  /** Read once, so that a label can pass over the messages of other operations without touching them. */
  readonly #operations: (string | undefined)[] = [];
  /** The positions of the messages that go by other names too. */
  readonly #withOtherNames = new Set<number>();
  /** The requests whose exchange is not over. A service's reply is recorded before an interceptor may lose it. */
  unfinished: ReadonlySet<Message | undefined> = new Set();

  constructor(
    readonly messages: readonly Message[],
    public length = messages.length,
    readonly executionAt: (position: number) => Execution | undefined = () => undefined,
  ) {}

  messageAt(position: number): Message {
    return this.messages[position - 1] as Message;
  }

  holds(label: CompiledLabel, position: number, values: Values): boolean {
    return (
      !this.#isUnconfirmed(label, position) &&
      label.holds(this.messageAt(position), this.executionAt(position), values)
    );
  }

  /** When the message stopped being held up for a label that waits for its arrival. `AT_ONCE` while that is unknown. */
  releaseAt(label: CompiledLabel, position: number, values: Values): number {
    const message = this.messageAt(position);
    const { counting, uses } = label;
    if (counting === 'sent' || counting === 'describes') return AT_ONCE;
    // Another consumer may yet get an event that is under way, and without a delay.
    if (counting === 'expected' && message.outcome === 'pending') return message.releasedAt ?? AT_ONCE;
    return releaseOf(
      message,
      (soFar) =>
        !uses.every((variable) => values.has(variable)) ||
        label.holds(soFar, this.executionAt(position), values),
    );
  }

  /** Where the label may hold, given the values that those of `variables` have so far. */
  occurrences(label: CompiledLabel, values: Values, variables = label.binds): readonly Occurrence[] {
    const known = variables.filter((variable) => values.has(variable) && label.binds.includes(variable));
    return this.#occurrencesOf(label).agreeing(known, values);
  }

  /**
   * The first forbidden position strictly between two others, or the last. None while a value is unknown.
   * @param releasedBy Gives a time. A message that was held up past it does not excuse a rule by its `without`.
   */
  forbidden(
    ban: Ban,
    values: Values,
    after: number,
    before: number,
    which: 'first' | 'last',
    releasedBy = (): number => AT_ONCE,
  ): number | undefined {
    if (!ban.uses.every((variable) => values.has(variable))) return undefined;
    const list = this.occurrences(ban.label, values, ban.uses);
    const start = countBefore(list, after + 1);
    const count = countBefore(list, before) - start;
    for (let step = 0; step < count; step++) {
      const { position, binding } = list[start + (which === 'first' ? step : count - 1 - step)] as Occurrence;
      const release = ban.pointId === undefined ? this.releaseAt(ban.label, position, values) : AT_ONCE;
      if (release > AT_ONCE && release > releasedBy()) continue;
      if (ban.label.isExact) return position;
      const own = binding.map((bound) => [bound.variable, bound] as const);
      if (this.holds(ban.label, position, new Map([...values, ...own]))) return position;
    }
    return undefined;
  }

  /** What labels see of the way in which the message has changed since it was indexed. */
  changeAt(position: number): 'nothing' | 'arrival' | 'content' {
    const message = this.messageAt(position);
    if (position <= this.#operations.length && this.#operations[position - 1] !== message.operation)
      return 'content';
    const keysOf = (bindings: readonly Binding[]): string =>
      bindings.map((binding) => `(${binding.map(({ key }) => key).join()})`).join();
    const stale = [...this.#occurrences].filter(([label, { all, read }]) => {
      if (read < position) return false;
      const indexed = all
        .slice(countBefore(all, position), countBefore(all, position + 1))
        .map(({ binding }) => binding);
      return keysOf(indexed) !== keysOf(label.bindings(message, this.executionAt(position)));
    });
    if (stale.length === 0) return lastReleaseOf(message) === AT_ONCE ? 'nothing' : 'arrival';
    return stale.some(([{ counting }]) => counting === 'sent') ? 'content' : 'arrival';
  }

  /** Forgets which labels hold after `length`. */
  rewind(length: number): void {
    this.length = length;
    for (const occurrences of this.#occurrences.values()) occurrences.rewind(length);
  }

  /** No message before this position is as late as `time`. */
  firstFrom(time: number): number {
    const latest = this.#latestTimes();
    return 1 + countWhile(this.length, (index) => (latest[index] as number) < time);
  }

  /** No message after this position is as early as `time`. */
  lastUntil(time: number): number {
    const latest = this.#latestTimes();
    return countWhile(this.length, (index) => (latest[index] as number) <= time + this.#disorder);
  }

  #isUnconfirmed({ counting }: CompiledLabel, position: number): boolean {
    return counting === 'arrived' && this.unfinished.has(this.messageAt(position).answers);
  }

  #latestTimes(): readonly number[] {
    while (this.#latest.length < this.length) {
      const { time } = this.messageAt(this.#latest.length + 1);
      const latest = Math.max(time, this.#latest.at(-1) ?? time);
      this.#disorder = Math.max(this.#disorder, latest - time);
      this.#latest.push(latest);
    }
    return this.#latest;
  }

  #occurrencesOf(label: CompiledLabel): Occurrences {
    let occurrences = this.#occurrences.get(label);
    if (occurrences === undefined) {
      occurrences = new Occurrences();
      this.#occurrences.set(label, occurrences);
    }
    while (occurrences.read < this.length) {
      const position = ++occurrences.read;
      if (position > this.#operations.length) this.#readNames(position);
      const isNamed = label.operation === undefined || label.operation === this.#operations[position - 1];
      if (!isNamed && !this.#withOtherNames.has(position)) continue;
      if (this.#isUnconfirmed(label, position)) continue;
      for (const binding of label.bindings(this.messageAt(position), this.executionAt(position))) {
        occurrences.all.push({ position, binding });
      }
    }
    return occurrences;
  }

  #readNames(position: number): void {
    const { operation, otherNames } = this.messageAt(position);
    this.#operations.push(operation);
    if (otherNames.some((name) => name !== operation)) this.#withOtherNames.add(position);
  }
}
