import { clock } from '@rehearsal/support';
import type { Pace } from './member';

/** How long a commit is waited for. The longest is within the default timeout of `settled()`. */
export const PATIENCE = { afterWork: 500, blind: 1000, longest: 2000 };

/** The interval of automatic commits in every common client, and how far they stray from it. */
const AUTOMATIC = { interval: 5000, drift: 500 };

/** Whether a group commits when it has done its work, or by the clock. No request says so, so it is learnt. */
export class CommitHabit {
  #kind: 'unknown' | 'prompt' | 'late' = 'unknown';
  #committedAt = -Infinity;
  #uncommittedSince: number | undefined;
  #answerTime = 0;

  /**
   * For how long after a delivery or a commit the next commit is worth waiting for.
   * @param hasAnswered Whether its service has published since. Nothing else shows that one which fetches apart is done.
   */
  patience(pace: Pace, hasAnswered: boolean): number {
    if (this.#kind === 'prompt') return PATIENCE.longest;
    if (pace !== 'apart') return this.#kind === 'late' ? 0 : PATIENCE.afterWork;
    if (this.#kind !== 'late' || !hasAnswered || this.#answerTime === 0) return PATIENCE.blind;
    return Math.min(this.#answerTime * 1.5, PATIENCE.blind);
  }

  delivered(): void {
    this.#uncommittedSince ??= clock.now();
  }

  /** @param leavesSome Whether deliveries remain that it does not cover. */
  committed(isTransactional: boolean, leavesSome: boolean): void {
    const now = clock.now();
    const [since, interval] = [this.#uncommittedSince, now - this.#committedAt];
    this.#committedAt = now;
    this.#uncommittedSince = leavesSome ? now : undefined;
    if (since === undefined) return;
    const isByClock = (interval + AUTOMATIC.drift) % AUTOMATIC.interval < 2 * AUTOMATIC.drift;
    if (now - since > PATIENCE.longest) this.#kind = 'late';
    else if (isTransactional || interval < AUTOMATIC.interval - AUTOMATIC.drift) this.#kind = 'prompt';
    else if (this.#kind === 'late' && !isByClock) this.#kind = 'unknown';
  }

  /** No commit came in time. @param answerTime How long after the delivery its service last published. */
  missed(answerTime: number): void {
    this.#kind = this.#kind === 'prompt' ? 'unknown' : 'late';
    this.#answerTime = Math.max(this.#answerTime, answerTime);
  }
}
