import { COPY_NOTE, type Era, type Message } from '@rehearsal/core';
import { Exchange } from '@rehearsal/exchange';
import type { Treatment } from '@rehearsal/faults';
import { headerOf, textResponse } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { reframed, type Break, type ServedCall } from '@rehearsal/transport';
import type { Route } from '../route';
import { CALLER_LEFT, Forwarding, type Answer, type ForwardingListener, type Outbound } from './forwarding';
import { RelayedReply } from './relayed-reply';
import { RelayedRequest } from './relayed-request';
import { altered, answerWith, faultReply, hangUp, treatReply } from './reply-faults';

const STOPPED = 'the interceptor was reset or stopped';

/** One call through an interceptor. Nothing is gathered or decoded unless a fault has to be chosen. */
export class Relay implements ForwardingListener {
  readonly #request: RelayedRequest;
  #outbound: Outbound | undefined;
  #treatment: Treatment | undefined;
  #reply: RelayedReply | undefined;

  constructor(
    private readonly route: Route,
    private readonly call: ServedCall,
    era: Era,
  ) {
    this.#request = new RelayedRequest(route, call, era);
  }

  start(): void {
    const { route, call } = this;
    const request = this.#request;
    const { headers, hasBody, version } = call.head;
    const faultsNeed = route.plan.requestNeeds;
    const needs = faultsNeed === 'nothing' || this.#isLate ? 'nothing' : faultsNeed;
    if (needs === 'nothing' && !route.readsToRoute) {
      request.onKnown(() => request.exchange);
      return new Forwarding(request, undefined, this).start();
    }
    const waitsToSend =
      hasBody && version !== '1.0' && /^100-continue$/i.test(headerOf(headers, 'expect') ?? '');
    const isContinued = waitsToSend && (needs === 'body' || route.readsToRoute);
    const treat = (): void =>
      this.#guard(this.#treatRequest({ head: call.head, isContinued }, needs !== 'nothing' && !this.#isLate));
    if (isContinued) call.inform({ status: 100, rawHeaders: [] });
    if (waitsToSend && !isContinued) treat();
    else request.onKnown(treat);
  }

  replied(answer: Answer): void {
    const request = this.#request;
    const { exchange } = request;
    const reply = (this.#reply = new RelayedReply(request, exchange, answer));
    const { copies = 0, dropsReply = false } = this.#treatment ?? {};
    if (copies > 0 || dropsReply || reply.needsGathering || this.route.plan.awaitsReplyTo(exchange.request))
      return this.#guard(this.#holdReply(reply, copies, dropsReply));
    reply.onPassable(() => {
      try {
        reply.pass();
      } catch (error) {
        reply.discard();
        this.failed(`its reply cannot be written again: ${messageOf(error)}`, undefined);
      }
    });
  }

  failed(problem: string, how: Break | undefined): void {
    const { call } = this;
    const request = this.#request;
    if (call.isAborted) return this.deserted();
    if (request.hasCallerLeft) this.deserted();
    else request.exchange.finish('failed', problem);
    if (this.#treatment) this.route.plan.notePassed(request.exchange.request);
    request.upload.letFlow();
    if (how !== undefined || call.hasResponded) call.abort(how);
    else call.reply(textResponse(502, `The interceptor could not pass this request on: ${problem}`));
  }

  deserted(): void {
    const request = this.#request;
    if (this.#reply) this.#reply.noteDeserted();
    else if (request.upload.end === 'whole') request.exchange.finish('aborted', CALLER_LEFT);
    else request.giveUp();
  }

  /** Whether the request is of a test that is over, and so must not use up this one's faults. */
  get #isLate(): boolean {
    return this.route.trace.eras.of(this.call.head, this.#request.era).isOver;
  }

  #guard(work: Promise<void>): void {
    work.catch((error: unknown) => {
      const { exchange } = this.#request;
      this.route.plan.noteError(exchange.request, error);
      exchange.finish('failed');
      this.call.abort();
    });
  }

  async #treatRequest(asSent: Outbound, isTreated: boolean): Promise<void> {
    const { route, call } = this;
    const request = this.#request;
    const record = request.draft;
    // A client of ours knows who it is, even at an address that anybody may use.
    const draft = route.trace.recorder.draft({
      ...record,
      from: record.from ?? request.earlier()?.request.from,
    });
    const treatment = (this.#treatment = isTreated ? route.plan.treat(draft) : undefined);
    if (treatment?.hides) {
      treatment.noteFired(draft);
      return call.abort();
    }
    const outbound = (this.#outbound =
      (treatment?.alters && this.#altered(asSent, draft, treatment)) || asSent);
    const sent = { headers: outbound.head.headers, raw: outbound.body ?? record.raw };
    const exchange = request.record({ ...record, ...sent, injected: treatment?.injected });
    if (treatment && !(await treatment.begin(exchange.request))) return hangUp(request, STOPPED);
    if (treatment?.drops) return hangUp(request);
    if (treatment?.fault) {
      route.trace.recorder.update(exchange.request, { outcome: 'dropped' });
      return answerWith(request, faultReply(request, treatment.fault), { injected: ['fail'] });
    }
    new Forwarding(request, outbound, this).start();
  }

  #altered(asSent: Outbound, draft: Message, treatment: Treatment): Outbound | undefined {
    const { upload } = this.#request;
    const { head } = asSent;
    const whole = upload.isKeptWhole ? { ...head, body: upload.joined } : this.route.whyNotWhole(upload);
    const changed = altered(this.route, whole, draft, treatment);
    if (changed === undefined) return undefined;
    const { headers, body } = changed;
    const rawHeaders = reframed(head.rawHeaders, head.headers, headers, body.length);
    return { ...asSent, head: { ...head, headers, rawHeaders, hasBody: true }, body };
  }

  async #holdReply(reply: RelayedReply, copies: number, dropsReply: boolean): Promise<void> {
    const { route } = this;
    const request = this.#request;
    await reply.gather();
    route.plan.notePassed(request.exchange.request);
    for (let copy = 0; copy < copies && !request.era.isOver && !route.upstream.isClosed; copy++)
      await this.#repeat();
    if (route.upstream.isClosed && !reply.isCutOff) {
      reply.record({ outcome: 'dropped', note: STOPPED });
      reply.discard();
      return hangUp(request);
    }
    if (!dropsReply || reply.isCutOff) return treatReply(request, reply);
    reply.record({ outcome: 'dropped', injected: ['drop-reply'] });
    reply.discard();
    hangUp(request);
  }

  async #repeat(): Promise<void> {
    const { route, call } = this;
    const request = this.#request;
    const { upload, exchange } = request;
    if (!upload.isKeptWhole) return route.plan.noteError(exchange.request, route.whyNotWhole(upload));
    const fate = { time: undefined, outcome: 'pending', injected: ['duplicate'], note: COPY_NOTE } as const;
    const copy = Exchange.begin(
      route.trace,
      { ...exchange.request.toRecord(), ...fate },
      request.era,
    ).asRelay();
    const { head = call.head, body = upload.joined } = this.#outbound ?? {};
    const reply = await new Promise<RelayedReply | string>((resolve) => {
      const replied = (answer: Answer): void => resolve(new RelayedReply(request, copy, answer));
      new Forwarding(request, { head, body, copy }, { replied, failed: resolve }).start();
    });
    if (typeof reply === 'string') return copy.finish('failed', reply);
    await reply.gather();
    reply.record({ outcome: 'dropped', note: 'it answers a copy' });
    reply.discard();
    copy.finish();
  }
}
