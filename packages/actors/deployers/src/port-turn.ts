import { clock, TimeoutError } from '@rehearsal/support';
import { lockByUdp } from './free-port';

// The locks lie below the reserved ports. Two ports that share one only wait for each other.
const FIRST_LOCK = 19_000;
const LOCK_COUNT = 997;
const POLL = 20;
const PATIENCE = 600_000;
const WARN_AFTER = 10_000;

export interface TurnOptions {
  /** Gives up waiting. */
  readonly signal?: AbortSignal | undefined;
  /** Default: 600,000 ms. */
  readonly timeout?: number | undefined;
}

interface Hold {
  users: number;
  readonly unlock: Promise<() => void>;
}

const holdsOfRuns = new WeakMap<object, Map<number, Hold>>();

function lockOf(port: number): number {
  return FIRST_LOCK + (port % LOCK_COUNT);
}

async function awaitLock(port: number, { signal, timeout = PATIENCE }: TurnOptions): Promise<() => void> {
  const advice = `Runs that need it take turns, by holding UDP port ${lockOf(port)}. Has one not been stopped?`;
  const deadline = clock.now() + timeout;
  const cancelWarning = clock.after(WARN_AFTER, () =>
    process.emitWarning(`Port ${port} is in use by another run. ${advice}`),
  );
  try {
    for (; ; await clock.sleep(POLL)) {
      signal?.throwIfAborted();
      const unlock = await lockByUdp(lockOf(port));
      if (unlock) return unlock;
      if (clock.now() >= deadline)
        throw new TimeoutError(`Port ${port} was in use by another run for ${timeout} ms. ${advice}`);
    }
  } finally {
    cancelWarning();
  }
}

async function join(holds: Map<number, Hold>, port: number, options: TurnOptions): Promise<() => void> {
  const hold = holds.get(lockOf(port)) ?? { users: 0, unlock: awaitLock(port, options) };
  holds.set(lockOf(port), hold);
  hold.users++;
  const unlock = await hold.unlock.catch((error: unknown) => {
    if (holds.get(lockOf(port)) === hold) holds.delete(lockOf(port));
    throw error;
  });
  return () => {
    if (--hold.users > 0) return;
    holds.delete(lockOf(port));
    unlock();
  };
}

/** One user's turn at some fixed ports. */
export class PortTurn {
  readonly #leaves = new Map<number, () => void>();

  private constructor() {}

  /**
   * Waits until no other run, in any process, has its turn at one of these ports. All take them in one order, so that
   * no two wait for each other.
   * @param run Any object that stands for the run, such as its trace. Turns of one run do not wait for each other.
   */
  static async take(run: object, ports: readonly number[], options: TurnOptions = {}): Promise<PortTurn> {
    const holds = holdsOfRuns.get(run) ?? new Map<number, Hold>();
    holdsOfRuns.set(run, holds);
    const turn = new PortTurn();
    try {
      for (const port of [...new Set(ports)].sort((one, other) => lockOf(one) - lockOf(other)))
        turn.#leaves.set(port, await join(holds, port, options));
    } catch (error) {
      turn.end();
      throw error;
    }
    return turn;
  }

  giveBack(port: number): void {
    this.#leaves.get(port)?.();
    this.#leaves.delete(port);
  }

  end(): void {
    for (const port of this.#leaves.keys()) this.giveBack(port);
  }
}
