import { clock, DEFAULT_WAIT, freeInFlight, isOurs, type Message, type Trace } from '@rehearsal/core';

const QUIET_FOR = 50;
const POLL = 5;
/** Messages of one sort that have gone on for this long, with no id of a test, are not a test's doing. */
const LONGEST_BURST = 500;

function sortOf(message: Message): string | undefined {
  const first = message.answers ?? message;
  return isOurs(first.headers)
    ? undefined
    : `${first.from} ${first.kind === 'event' || first.to} ${first.template}`;
}

/**
 * Waits for what a test has set off. Unlike `settled()` it never fails, and it learns which traffic goes on by
 * itself, such as a heartbeat or a long poll, so that only the first test waits for that.
 */
export class WindDown {
  readonly #background = new Set<string | undefined>();

  /** @param hasServices Mocks say when they have more to do, so with only those there is no silence to wait out. */
  constructor(
    private readonly trace: Trace,
    private readonly hasServices: boolean,
  ) {}

  async run(): Promise<void> {
    const { trace } = this;
    const start = clock.now();
    const firstSeen = new Map<string, number>();
    let lastMove = start;
    const unsubscribe = trace.subscribe((changed) => {
      const sort = changed && sortOf(changed);
      if (changed === undefined || this.#background.has(sort)) return;
      lastMove = clock.now();
      if (sort === undefined || changed.answers) return;
      if (!firstSeen.has(sort)) firstSeen.set(sort, changed.time);
      if (changed.time - Math.max(start, firstSeen.get(sort) ?? start) > LONGEST_BURST)
        this.#background.add(sort);
    });
    const busy = (): Message[] =>
      freeInFlight(trace, false).filter((one) => !this.#background.has(sortOf(one)));
    const pause = (): number =>
      busy().length > 0 ? POLL : this.hasServices ? lastMove + QUIET_FOR - clock.now() : 0;
    while (!trace.interruption && pause() > 0 && clock.now() < start + DEFAULT_WAIT) {
      await clock.sleep(pause());
      // After a stall the timer fires before the sockets that are already readable get their turn.
      await clock.nextTurn();
    }
    unsubscribe();
    if (trace.interruption) return;
    for (const endless of busy()) {
      const sort = sortOf(endless);
      const isLongPoll = endless.kind === 'request' && endless.injected.length === 0 && !endless.mocked;
      if (sort !== undefined && isLongPoll && endless.time < start + LONGEST_BURST)
        this.#background.add(sort);
    }
  }
}
