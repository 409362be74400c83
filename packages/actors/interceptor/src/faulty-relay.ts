import type { Fault, RequestReading } from '@rehearsal/contract';
import type { Message, MessageFate } from '@rehearsal/core';
import { Exchange, operationOf, replyRecord, type Arrival } from '@rehearsal/exchange';
import type { Treatment } from '@rehearsal/faults';
import { textResponse, type WireMessage, type WireRequest, type WireResponse } from '@rehearsal/http';
import { endToEndHeaders, joinPieces, writeResponse } from '@rehearsal/transport';
import type { Route } from './route';
import { fateOfPartial, relayStreaming } from './stream-relay';
import { CALLER_LEFT, callUpstream, reportFailure } from './upstream-call';

type Fetched =
  { readonly response: WireResponse; readonly fate: MessageFate | undefined } | { readonly problem: string };

/** The message with its body altered. If that cannot be done it goes on unchanged, and `verify()` says why. */
export function altered<Wire extends WireMessage>(
  route: Route,
  wire: Wire,
  draft: Message,
  treatment: Treatment,
): Wire {
  if (!treatment.alters) return wire;
  try {
    const value = treatment.altered(draft.body?.value);
    return route.target.contract.wire.withBody(wire, operationOf(draft.answers ?? draft), value);
  } catch (error) {
    route.plan.noteError(draft, error);
    return wire;
  }
}

/** One exchange to which a fault applies, or may apply once the reply is known. */
export class FaultyRelay {
  constructor(
    private readonly route: Route,
    private readonly arrival: Arrival,
    private readonly request: WireRequest,
    private readonly exchange: Exchange,
  ) {}

  async run(treatment: Treatment | undefined): Promise<void> {
    const { route, arrival, request, exchange } = this;
    // A delayed request still reaches its target after the caller has given up, as it would on a slow network.
    if (treatment && !(await treatment.begin(exchange.request)))
      return this.#hangUp('the interceptor was reset or stopped');
    if (treatment?.drops) return this.#hangUp();
    if (treatment?.fault) {
      route.trace.update(exchange.request, { outcome: 'dropped' });
      return this.#answer(this.#faultReply(treatment.fault), { injected: ['fail'] });
    }
    const { copies = 0, dropsReply = false } = treatment ?? {};
    const mustWait =
      copies > 0 || dropsReply || arrival.outgoing.destroyed || route.plan.awaitsReplyTo(exchange.request);
    if (!mustWait) return relayStreaming(route, arrival, request, exchange);

    const fetched = await this.#fetch(exchange);
    route.plan.notePassed(exchange.request);
    if ('problem' in fetched) return reportFailure(arrival, exchange, fetched.problem);
    for (let copy = 0; copy < copies && this.#isCurrent; copy++) await this.#repeat();
    if (fetched.fate?.outcome) return this.#withhold(fetched.response, fetched.fate);
    if (fetched.fate) {
      const { note = '' } = this.#record(fetched.response, { ...fetched.fate, outcome: 'failed' });
      writeResponse(
        arrival.outgoing,
        textResponse(502, `The interceptor could not pass the reply on: ${note}`),
      );
      return exchange.finish();
    }
    if (dropsReply) return this.#withhold(fetched.response, { outcome: 'dropped', injected: ['drop-reply'] });
    await this.#treatReply(fetched.response);
  }

  /** False once the interceptor has been reset or stopped. */
  get #isCurrent(): boolean {
    return this.route.trace.era === this.arrival.era && !this.route.forwarder.isClosed;
  }

  #fetch(exchange: Exchange): Promise<Fetched> {
    const { route, arrival, request } = this;
    return new Promise((resolve) =>
      callUpstream(route, arrival, request, exchange, {
        failed: (problem) => resolve({ problem }),
        replied: (response, end) =>
          resolve({
            response: { ...response, body: joinPieces(response.body) },
            fate: fateOfPartial(end, arrival.outgoing.destroyed, route.limits.maxBodyBytes),
          }),
      }),
    );
  }

  async #repeat(): Promise<void> {
    const { route, arrival } = this;
    const original = this.exchange.request.toRecord();
    const record = {
      ...original,
      time: undefined,
      outcome: 'pending',
      injected: ['duplicate'],
      note: 'a copy',
    } as const;
    const copy = Exchange.begin(route.trace, record, arrival.era).asRelay();
    const fetched = await this.#fetch(copy);
    if ('problem' in fetched) return copy.finish('failed', fetched.problem);
    copy.recordReply(fetched.response, route.reader.replyTo(undefined), {
      outcome: 'dropped',
      note: 'it answers a copy',
    });
    copy.finish();
  }

  async #treatReply(original: WireResponse): Promise<void> {
    const { route, exchange } = this;
    const draft = route.trace.draft(replyRecord(exchange.request, original, route.reader.replyTo(undefined)));
    const treatment = route.trace.holds(exchange.request) ? route.plan.treat(draft) : undefined;
    if (treatment === undefined) return this.#answer(original);
    const response = treatment.fault
      ? this.#faultReply(treatment.fault)
      : altered(route, original, draft, treatment);
    const reply = this.#record(response, { outcome: 'pending', injected: treatment.injected });
    const goesOn = (await treatment.begin(reply)) && !treatment.drops && !treatment.dropsReply;
    if (goesOn) this.#answer(response, { outcome: 'delivered' });
    else this.#withhold(response, { outcome: 'dropped' });
  }

  #faultReply(fault: Fault): WireResponse {
    const { route, request, exchange } = this;
    const reading = exchange.request.content as RequestReading;
    const whole = fault.name === undefined ? { reason: 'A fault injected by the test.', ...fault } : fault;
    try {
      if (reading.matched) return reading.matched.wire.prepareFault(whole)(reading);
    } catch (error) {
      route.plan.noteError(exchange.request, error);
    }
    return route.target.contract.wire.refuse(request, whole);
  }

  #record(response: WireResponse, fate: MessageFate | undefined): Message {
    return this.exchange.recordReply(response, this.route.reader.replyTo(undefined), fate);
  }

  #answer(response: WireResponse, fate?: MessageFate): void {
    const { outgoing } = this.arrival;
    const reply = this.#record(
      response,
      outgoing.destroyed ? { ...fate, outcome: 'aborted', note: CALLER_LEFT } : fate,
    );
    writeResponse(outgoing, { ...response, headers: endToEndHeaders(response.headers) });
    this.route.plan.notePassed(reply);
    this.exchange.finish();
  }

  #withhold(response: WireResponse, fate: MessageFate): void {
    this.#record(response, fate);
    this.#hangUp();
  }

  #hangUp(note?: string): void {
    this.exchange.finish('dropped', note);
    this.arrival.outgoing.destroy();
  }
}
