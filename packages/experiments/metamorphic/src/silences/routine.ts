import { COPY_NOTE, receiversOf, type Message } from '@rehearsal/core';
import { isReply } from '../messages/is-reply';
import { sortKeyOf } from './listener';

function sentOf(sort: string, run: readonly Message[]): Message[] {
  return run.filter((one) => !isReply(one) && one.note !== COPY_NOTE && sortKeyOf(one) === sort);
}

function tasksOf(party: string | undefined, run: readonly Message[]): number {
  return run.filter((one) => !isReply(one) && receiversOf(one).some((to) => to === party)).length;
}

/**
 * What the first, undisturbed run sent. A run that keeps to it may be waited for less, since a message that comes after
 * all shows as one too many in a later run. After one such surprise, no wait is cut short again.
 */
export class Routine {
  #first: readonly Message[] | undefined;
  #isTrusted = true;
  /** For each sort that was not waited for, until when it may still come. */
  readonly #watched = new Map<string, number>();

  /** Whether the run has sent each of these sorts exactly as often as the first did. */
  isKept(sorts: readonly string[], run: readonly Message[]): boolean {
    const first = this.#isTrusted ? this.#first : undefined;
    return !!first && sorts.every((sort) => sentOf(sort, run).length === sentOf(sort, first).length);
  }

  watch(sorts: readonly string[], until: number): void {
    for (const sort of sorts) this.#watched.set(sort, until);
  }

  /** Takes each run as it ends. Returns a message of it that may be an earlier run's. */
  surpriseIn(run: readonly Message[], start: number): Message | undefined {
    const first = (this.#first ??= run);
    for (const [sort, until] of this.#watched) {
      const extra = start < until ? sentOf(sort, run)[sentOf(sort, first).length] : undefined;
      if (extra === undefined || tasksOf(extra.from, run) > tasksOf(extra.from, first)) continue;
      this.#isTrusted = false;
      this.#watched.clear();
      return extra;
    }
    return undefined;
  }
}
