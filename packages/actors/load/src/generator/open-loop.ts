import { clock } from '@rehearsal/support';
import type { LoadPlan } from '../load-options';
import { sendTimes } from './schedule';
import { Tally, type Send, type Totals } from './tally';

/** Timeouts are looked for this often, which costs far less than a timer for each send. */
const LONGEST_SLEEP = 20;
/** After so many sends in one turn, replies get theirs. */
const LONGEST_BURST = 200;

/** Begins one unit of load, and calls `done` when it has ended. The result's `abandon` gives it up. */
export type Unit = (number: number, done: (error?: string) => void) => { abandon(): void };

interface Flight extends Send {
  attempt?: ReturnType<Unit>;
}

/** Starts units at their planned times, whether or not earlier ones have ended. */
export class OpenLoop {
  readonly #tally: Tally;
  readonly #times: Iterator<number, undefined>;
  /** Oldest first. */
  readonly #flights = new Set<Flight>();
  readonly #start = clock.now();
  #next: number | undefined;
  #number = 0;
  #heldUntil = -1;
  #isFull = false;

  constructor(
    private readonly plan: LoadPlan,
    private readonly unit: Unit,
  ) {
    this.#tally = new Tally(plan);
    this.#times = sendTimes(plan);
    this.#next = this.#times.next().value;
  }

  run(): Promise<Totals> {
    return new Promise((resolve) => {
      const turn = (): void => {
        this.#expire();
        this.#sendWhatIsDue();
        if (this.#next === undefined && this.#flights.size === 0) {
          return resolve(this.#tally.totals(this.#start, clock.now()));
        }
        const wait = (this.#next ?? Infinity) - this.#elapsed();
        if (wait <= 0 && !this.#isFull) setImmediate(turn);
        else setTimeout(turn, Math.min(Math.ceil(wait), LONGEST_SLEEP));
      };
      turn();
    });
  }

  #elapsed(): number {
    return clock.now() - this.#start;
  }

  #sendWhatIsDue(): void {
    const { maxInFlight, dropAfter } = this.plan;
    if (this.#isFull) this.#heldUntil = this.#elapsed();
    this.#isFull = false;
    for (let sent = 0; this.#next !== undefined && sent < LONGEST_BURST;) {
      const lag = this.#elapsed() - this.#next;
      if (lag < 0) return;
      const send = {
        number: this.#number,
        planned: this.#next,
        lag,
        wasHeldBack: this.#next <= this.#heldUntil,
      };
      if (lag > dropAfter) {
        this.#tally.drop(send);
      } else if (this.#flights.size < maxInFlight) {
        this.#launch(send);
        sent++;
      } else {
        this.#isFull = true;
        return;
      }
      this.#number++;
      this.#next = this.#times.next().value;
    }
  }

  #launch(flight: Flight): void {
    this.#flights.add(flight);
    flight.attempt = this.unit(flight.number, (error) => {
      if (!this.#flights.delete(flight)) return;
      const time = this.#elapsed();
      const isOverdue = time - flight.planned - flight.lag > this.plan.timeout;
      this.#tally.finish(flight, time, isOverdue ? this.#timedOut() : error);
    });
  }

  #expire(): void {
    const now = this.#elapsed();
    for (const flight of this.#flights) {
      if (now - flight.planned - flight.lag <= this.plan.timeout) return;
      this.#flights.delete(flight);
      this.#tally.finish(flight, now, this.#timedOut());
      flight.attempt?.abandon();
    }
  }

  #timedOut(): string {
    return `no answer within ${this.plan.timeout} ms (the timeout option)`;
  }
}
