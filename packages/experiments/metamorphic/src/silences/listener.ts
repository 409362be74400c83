import {
  citing,
  formatMessages,
  isBrokerEvent,
  receiversOf,
  untilTrace,
  type Message,
  type Trace,
} from '@rehearsal/core';
import { clock, TimeoutError } from '@rehearsal/support';
import { isReply, requestOrSelf } from '../messages/is-reply';
import { labelOf } from '../messages/message-content';
import type { Heartbeats } from './heartbeats';

/** How many silences in a row a wait allows for, on top of its timeout. */
const MOST_SILENCES = 8;

/** A request, an event or a frame of the system's, as it was sent. */
export interface Utterance {
  readonly message: Message;
  readonly sort: string;
  /** Its sort without the operation. */
  readonly way: string;
  /** For how long its sender had had nothing in flight. Undefined if it had. */
  readonly silence: number | undefined;
  /** What its sender had done since `forget`: nothing, only sent, or been sent a request or an event. */
  readonly past: 'none' | 'sent' | 'received';
  /** Whether the trace leaves it out, since it is from before a reset. */
  readonly isLate: boolean;
}

/** A reply is of its request's sort. */
export function sortKeyOf(message: Message): string {
  return labelOf(requestOrSelf(message));
}

/** Follows who is busy in a live trace, and waits for quiet. Heartbeats break no quiet. */
export class Listener {
  readonly #heard = new WeakSet<Message>();
  readonly #lastBySort = new Map<string, number>();
  readonly #lastByParty = new Map<string | undefined, number>();
  readonly #receivers = new Set<string | undefined>();
  #changes = 0;
  #since = clock.now();

  constructor(
    private readonly trace: Trace,
    private readonly heartbeats: Heartbeats,
    private readonly onUtterance: (utterance: Utterance) => void,
  ) {}

  /** When a message last moved. Undefined if none has since `forget`. */
  get lastActivity(): number | undefined {
    const times = [...this.#lastBySort].filter(([sort]) => !this.heartbeats.has(sort));
    return times.length === 0 ? undefined : times.reduce((last, [, time]) => Math.max(last, time), 0);
  }

  /** Returns the function that stops it. */
  start(): () => void {
    const stops = [
      this.trace.feed.subscribe((message) => message && this.#hear(message, false)),
      this.trace.feed.onLate((message) => this.#hear(message, true)),
    ];
    return () => stops.forEach((stop) => stop());
  }

  forget(): void {
    for (const memory of [this.#lastBySort, this.#lastByParty, this.#receivers]) memory.clear();
    this.#since = clock.now();
  }

  /** Resolves when nothing has moved for `quietFor()` ms, counted from `since` at the earliest. */
  async untilQuiet(quietFor: () => number, timeout: number, since = clock.now()): Promise<void> {
    const { trace } = this;
    const start = clock.now();
    const timeLeft = (): number => start + timeout + MOST_SILENCES * quietFor() - clock.now();
    while (await untilTrace(trace, Math.min(timeout, timeLeft()), () => this.#inFlight().length === 0)) {
      const [seen, wanted] = [this.#changes, quietFor()];
      const rest = Math.max(since, this.lastActivity ?? since) + wanted - clock.now();
      await untilTrace(trace, Math.max(rest, 0), () => this.#changes !== seen);
      // After a stall the timer fires before the sockets that are already readable get their turn.
      await clock.nextTurn();
      if (this.#changes === seen && quietFor() <= wanted && this.#inFlight().length === 0) return;
      if (timeLeft() <= 0) break;
    }
    const inFlight = this.#inFlight();
    const cause =
      inFlight.length > 0
        ? `Still in flight:\n${formatMessages(inFlight)}`
        : `It was never quiet for ${quietFor()} ms. The latest messages:\n${formatMessages(trace.messages.slice(-5))}`;
    throw citing(
      new TimeoutError(`The trace did not settle within ${timeout} ms.\n\n${cause}`),
      inFlight.length > 0 ? inFlight : trace.messages.slice(-5),
    );
  }

  #inFlight(): Message[] {
    this.trace.feed.refuseIfOverflowed();
    return this.trace.inFlight.filter((message) => !this.heartbeats.has(sortKeyOf(message)));
  }

  #hear(message: Message, isLate: boolean): void {
    if (message.isProbe) return;
    const [sort, now] = [sortKeyOf(message), clock.now()];
    if (!isReply(message) && !this.#heard.has(message)) {
      this.#heard.add(message);
      const way = JSON.stringify([message.from, isBrokerEvent(message) || message.to]);
      this.onUtterance({ message, sort, way, isLate, ...this.#senderOf(message, now) });
    }
    if (this.heartbeats.has(sort)) return;
    this.#changes++;
    this.#lastBySort.set(sort, now);
    const receivers = receiversOf(message);
    for (const party of [message.from, ...receivers]) this.#lastByParty.set(party, now);
    if (!isReply(message)) for (const party of receivers) this.#receivers.add(party);
  }

  /** Each sender's own silence counts, since the traffic of others may cover it in one run and not in the next. */
  #senderOf(message: Message, now: number): Pick<Utterance, 'silence' | 'past'> {
    const { from } = message;
    const involves = (other: Message): boolean =>
      other !== message && (from === undefined || other.from === from || receiversOf(other).includes(from));
    const last = this.#lastByParty.get(from);
    const idleSince = (from === undefined ? undefined : last) ?? this.lastActivity ?? this.#since;
    return {
      silence: this.#inFlight().some(involves) ? undefined : now - idleSince,
      past: this.#receivers.has(from) ? 'received' : last === undefined ? 'none' : 'sent',
    };
  }
}
