import { LimitError, plural } from '@rehearsal/support';
import type { Message } from '../messages/message';
import type { Era } from './era';
import { Flights, type FlightListener } from './flights';

export type LateListener = (message: Message, era: Era) => void;

/** What a reader can hear of a trace while it is being recorded. Each subscription ends when its result is called. */
export interface Feed {
  /** Grows with every change. */
  readonly revision: number;
  /** The same, without the changes of probes, which break no quiet. */
  readonly activity: number;
  readonly inFlightCount: number;
  /** Whether an actor holds up traffic that it has not yet read. */
  readonly isHeldUp: boolean;
  /** What the actors say of that, one sentence each. */
  readonly holdUpReasons: readonly string[];
  readonly interruption: Error | undefined;
  /** `listener` hears of each new or changed message, and without one of a reset, an interruption or an overflow. */
  subscribe(listener: (changed?: Message) => void): () => void;
  /** `listener` hears of each launch and landing, also of a message that the trace leaves out. */
  onFlight(listener: FlightListener): () => void;
  /** `listener` hears of each message that comes for an era that is over. */
  onLate(listener: LateListener): () => void;
  onInterruption(listener: (error: Error) => void): () => void;
  /** Fails every wait, until the next reset: something that the test depends on has died, or a rule is broken. */
  interrupt(error: Error): void;
  refuseIfOverflowed(): void;
}

function listen<Listener>(listeners: Set<Listener>, listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** The recorder's end of a feed. */
export class FeedSource implements Feed {
  readonly flights = new Flights();
  revision = 0;
  activity = 0;
  /** One for each time that an actor holds up traffic that it has not yet read. */
  readonly holdUps = new Set<{ readonly explain: (() => string) | undefined }>();
  interruption: Error | undefined;
  /** The limit that the trace has passed, if it has. */
  overflow: number | undefined;
  readonly #listeners = new Set<(changed?: Message) => void>();
  readonly #lateListeners = new Set<LateListener>();
  readonly #interruptionListeners = new Set<(error: Error) => void>();

  get inFlightCount(): number {
    this.refuseIfOverflowed();
    return this.flights.size + this.holdUps.size;
  }

  get isHeldUp(): boolean {
    return this.holdUps.size > 0;
  }

  get holdUpReasons(): string[] {
    return [...this.holdUps].flatMap(({ explain }) => explain?.() ?? []);
  }

  subscribe(listener: (changed?: Message) => void): () => void {
    return listen(this.#listeners, listener);
  }

  onFlight(listener: FlightListener): () => void {
    return this.flights.subscribe(listener);
  }

  onLate(listener: LateListener): () => void {
    return listen(this.#lateListeners, listener);
  }

  onInterruption(listener: (error: Error) => void): () => void {
    return listen(this.#interruptionListeners, listener);
  }

  interrupt(error: Error): void {
    this.interruption ??= error;
    for (const listener of [...this.#interruptionListeners]) listener(error);
    this.tell();
  }

  refuseIfOverflowed(): void {
    if (this.overflow === undefined) return;
    const advice = 'Call reset() more often, or raise maxMessages.';
    throw new LimitError(
      `The trace passed its limit of ${plural(this.overflow, 'message')} and lost the rest. ${advice}`,
    );
  }

  tell(changed?: Message): void {
    this.revision++;
    if (!changed?.isProbe) this.activity++;
    if (this.#listeners.size > 0) for (const listener of [...this.#listeners]) listener(changed);
  }

  tellLate(message: Message, era: Era): void {
    for (const listener of [...this.#lateListeners]) listener(message, era);
  }

  reset(): void {
    this.flights.clear();
    this.overflow = this.interruption = undefined;
    this.tell();
  }
}
