import { UsageError } from '@rehearsal/support';
import { testHost } from './test-host';

/** `await` calls `then` only on a promise that is not of the built-in class. */
class WatchedPromise<Value> extends Promise<Value> {
  static override readonly [Symbol.species] = Promise;
  #onTaken: (() => void) | undefined;

  static of<Value>(work: Promise<Value>, onTaken: () => void): Promise<Value> {
    const watched = new WatchedPromise<Value>((resolve, reject) => void work.then(resolve, reject));
    // A rejection that nobody takes would otherwise fail whichever test is running by then.
    watched.catch(() => undefined);
    watched.#onTaken = onTaken;
    return watched;
  }

  override then<Kept = Value, Broken = never>(
    onKept?: ((value: Value) => Kept | PromiseLike<Kept>) | null,
    onBroken?: ((reason: unknown) => Broken | PromiseLike<Broken>) | null,
  ): Promise<Kept | Broken> {
    this.#onTaken?.();
    return super.then(onKept, onBroken);
  }
}

/**
 * For a check that fails by rejecting: the running test fails if it ends before the check has passed, and nothing has
 * asked for the outcome. The loser of a `Promise.race` has been asked.
 */
export function expectAwait<Value>(name: string, work: Promise<Value>): Promise<Value> {
  const host = testHost();
  if (!host?.failLater || !host.currentTest()) return work;
  const withdraw = host.failLater(
    new UsageError(
      `The test ended before ${name} had succeeded, and nothing waited for it. Is an await missing?`,
    ),
  );
  work.then(withdraw, () => undefined);
  return WatchedPromise.of(work, withdraw);
}
