import type { Limits, Message, MessageFate } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { FrameLog } from '../frame-log';
import type { Frame } from '../framing';

/** For each direction, the frames on their way between a relay and the next one towards the service. */
const between = {
  fromCaller: new WeakMap<Exchange, Message[]>(),
  toCaller: new WeakMap<Exchange, Message[]>(),
};

/** A relay's log. A frame that passes several relays of one trace is one message, which they hand on in order. */
export class RelayLog extends FrameLog {
  readonly #exchange: Exchange;
  readonly #isFromCaller: boolean;

  constructor(exchange: Exchange, isFromCaller: boolean, limits: Limits) {
    super(exchange, isFromCaller, limits);
    this.#exchange = exchange;
    this.#isFromCaller = isFromCaller;
  }

  /** Records a frame that has arrived, unless the relay before has. */
  receive(frame: Frame, fate: MessageFate): Message {
    const known = this.#coming?.shift();
    if (known === undefined) return this.record(frame, fate);
    const injected = [...known.injected, ...(fate.injected ?? [])];
    this.recorder.amend(known, { ...this.recordOf(frame), ...fate, injected });
    return known;
  }

  /** In place of `receive`, for a frame that goes no further and is not to be recorded. */
  withhold(): void {
    const known = this.#coming?.shift();
    if (known) this.recorder.update(known, { outcome: 'dropped' });
  }

  override recordUnfinished(): void {
    // The relay before has seen the same, or has made it so.
    if (this.#coming === undefined) super.recordUnfinished();
  }

  noteSent(message: Message): void {
    (this.#isFromCaller ? this.#serviceSide : this.#callerSide)?.push(message);
  }

  get #coming(): Message[] | undefined {
    return this.#isFromCaller ? this.#callerSide : this.#serviceSide;
  }

  get #callerSide(): Message[] | undefined {
    const { earlier } = this.#exchange;
    return earlier?.isRelay ? this.#after(earlier) : undefined;
  }

  /** A caller's frames may set out before the next actor has the request. */
  get #serviceSide(): Message[] | undefined {
    return (this.#exchange.isRelayedOn ?? this.#isFromCaller) ? this.#after(this.#exchange) : undefined;
  }

  #after(relay: Exchange): Message[] {
    const lists = this.#isFromCaller ? between.fromCaller : between.toCaller;
    const list = lists.get(relay) ?? [];
    lists.set(relay, list);
    return list;
  }
}
