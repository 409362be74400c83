import { holdBack, Period, type Message } from '@rehearsal/core';
import type { Exchange, WireReader } from '@rehearsal/exchange';
import { holdsEvents, type WireResponse } from '@rehearsal/http';
import { clock, messageOf } from '@rehearsal/support';
import type { Action, MockCall } from './compile-reply';
import type { FollowUps } from './follow-ups';
import { headOnly } from './head-reply';
import { describeRequest } from './mock-request';
import type { MockSettings } from './mock-settings';
import type { MockArrival } from './mount-fastify';
import { eventRecordersOf, passEvents } from './pass-events';
import type { StreamReply } from './streams/stream-reply';
import { StreamedReply } from './streams/streamed-reply';

/** A request that has been recorded, and is still to be answered. */
export interface OpenCall extends MockCall {
  readonly arrival: MockArrival;
  readonly exchange: Exchange;
  /** The one in which it arrived. */
  readonly period: Period;
}

/** Does what a mock has decided to do with a request: waits, replies or hangs up, and follows up. */
export class Performer {
  /** Ends at each stop and reset. */
  period = new Period();

  constructor(
    protected readonly settings: MockSettings,
    protected readonly reader: WireReader,
    private readonly followUps: FollowUps,
    protected readonly noteProblem: (problem: string, request: Message) => void,
  ) {}

  /** Hangs up on the callers that still wait. */
  pause(): void {
    this.period = this.period.next();
  }

  /** Takes up a request that has just been recorded. */
  open(call: OpenCall): OpenCall {
    return call;
  }

  perform(action: Action, open: OpenCall): void {
    const { response, delay, followUps } = action;
    const { exchange, period, arrival } = open;
    const events = typeof response === 'object' && 'events' in response ? response.events : undefined;
    if (period.isOver || exchange.isOver) events?.destroy();
    if (period.isOver) return arrival.call.abort();
    if (delay > 0) return this.#delay(action, open);
    if (followUps.length > 0) void this.followUp(action, open);
    if (exchange.isOver) return;
    if (response === 'silence') return void this.keepWaiting(open, Infinity);
    if (response === 'hang-up') {
      exchange.finish('failed', 'the mock closed the connection, as its stub says');
      return arrival.call.abort();
    }
    if (response instanceof StreamedReply) return this.#stream(response as StreamReply, open);
    if (events)
      return passEvents(response, events, {
        call: arrival.call,
        exchange,
        period,
        limits: this.settings.limits,
        headReader: this.reader.replyTo(open.reading.matched),
      });
    this.#reply(action.isFinal ? response : this.settings.cors.dress(arrival.request, response), open);
  }

  /**
   * Watches a caller that gets no reply yet. The result says that the wait is over.
   * @param until When the wait will end, for those who wait for the trace to settle.
   */
  keepWaiting({ exchange, period, arrival: { call } }: OpenCall, until: number | 'unknown'): () => void {
    const letGo = holdBack(exchange.request, until);
    const stopListening = period.onClose(() => call.abort());
    const release = (): void => {
      letGo();
      stopListening();
    };
    call.onAbort(() => {
      release();
      exchange.finish('aborted', 'the connection closed before the reply');
    });
    return release;
  }

  #reply(whole: WireResponse, { arrival, exchange, reading }: OpenCall): void {
    const isHead = arrival.request.method === 'HEAD';
    const response = isHead ? headOnly(whole) : whole;
    arrival.send(response);
    const lacksItsBody = isHead && reading.matched?.method !== 'HEAD';
    exchange.recordReply(response, lacksItsBody ? {} : this.reader.replyTo(reading.matched));
    if (holdsEvents(response))
      for (const events of eventRecordersOf(exchange, response, this.settings.limits)) void events.end(true);
    exchange.finish();
  }

  #stream(reply: StreamReply, { arrival, exchange, period, reading, message }: OpenCall): void {
    const { limits, cors } = this.settings;
    reply.serve({
      ...{ call: arrival.call, exchange, limits, period },
      headReader: this.reader.replyTo(reading.matched),
      dress: (head) => cors.dress(arrival.request, head),
      onProblem: (problem) => this.noteProblem(problem, message),
    });
  }

  #delay(action: Action, open: OpenCall): void {
    const release = open.exchange.isOver ? undefined : this.keepWaiting(open, clock.now() + action.delay);
    const cancel = clock.after(action.delay, () => {
      stopListening();
      this.perform({ ...action, delay: 0 }, open);
      release?.();
    });
    const stopListening = open.period.onClose(cancel);
  }

  protected async followUp({ followUps }: Action, { message, exchange }: OpenCall): Promise<void> {
    const land = exchange.linger();
    try {
      await this.followUps.run({ followUps, delay: 0 }, { message });
    } catch (error) {
      const cause = messageOf(message.redactor.error(error));
      this.noteProblem(`failed after answering ${describeRequest(message)}: ${cause}`, message);
    } finally {
      land();
    }
  }
}
