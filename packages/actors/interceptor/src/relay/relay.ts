import { COPY_NOTE, type Message } from '@rehearsal/core';
import { Exchange } from '@rehearsal/exchange';
import type { Treatment } from '@rehearsal/faults';
import { headerOf, isGrpc } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { reframed, type Break, type ServedCall } from '@rehearsal/transport';
import type { Route } from '../route';
import {
  ANSWERS_A_COPY,
  CALLER_LEFT,
  Forwarding,
  type Answer,
  type Copy,
  type ForwardingListener,
  type Outbound,
} from './forwarding';
import { RelayedReply, type Reply } from './relayed-reply';
import type { RelayedRequest } from './relayed-request';
import { altered, answerWith, faultReply, hangUp, treatReply } from './reply-faults';

const STOPPED = 'the interceptor was reset or stopped';

/** One call through an interceptor. Nothing is gathered or decoded unless a fault has to be chosen. */
export class Relay implements ForwardingListener {
  protected readonly route: Route;
  protected readonly call: ServedCall;
  protected outbound: Outbound | undefined;
  protected forwarding: Forwarding | undefined;
  protected reply: Reply | undefined;

  constructor(protected readonly request: RelayedRequest) {
    this.route = request.route;
    this.call = request.call;
  }

  start(): void {
    const { route, call, request } = this;
    const { headers, hasBody, version } = call.head;
    const faultsNeed = route.plan.requestNeeds;
    const needs = faultsNeed === 'nothing' || this.#isLate ? 'nothing' : faultsNeed;
    if (needs === 'nothing' && !request.mustBeKnown) {
      request.onKnown(() => request.exchange);
      return this.#forward();
    }
    const waitsToSend =
      hasBody && version !== '1.0' && /^100-continue$/i.test(headerOf(headers, 'expect') ?? '');
    const isContinued = waitsToSend && (needs === 'body' || route.readsToRoute);
    const treat = (): void =>
      this.guard(this.#treatRequest({ head: call.head, isContinued }, needs !== 'nothing' && !this.#isLate));
    if (isContinued) call.inform({ status: 100, rawHeaders: [] });
    if (waitsToSend && !isContinued) treat();
    else request.onKnown(treat);
  }

  replied(answer: Answer): void {
    this.passBack((this.reply = new RelayedReply(this.request, this.request.exchange, answer)));
  }

  failed(problem: string, how: Break | undefined): void {
    const { call, request } = this;
    if (call.isAborted) return this.deserted();
    if (request.hasCallerLeft) this.deserted();
    else request.exchange.finish('failed', problem);
    if (request.treatment) this.route.plan.notePassed(request.exchange.request);
    request.upload.letFlow();
    if (how !== undefined || call.hasResponded) request.breakOff(how);
    else request.turnAway(`The interceptor could not pass this request on: ${problem}`);
  }

  deserted(): void {
    const { request } = this;
    if (this.reply) this.reply.noteDeserted();
    else if (request.upload.end === 'whole') request.exchange.finish('aborted', CALLER_LEFT);
    else request.giveUp();
  }

  /** Whether a fault may have a say in the reply. */
  protected get awaitsReply(): boolean {
    const { treatment, exchange } = this.request;
    const { copies = 0, dropsReply = false } = treatment ?? {};
    return copies > 0 || dropsReply || this.route.plan.awaitsReplyTo(exchange.request);
  }

  protected passBack(reply: Reply): void {
    if (reply.needsGathering || this.awaitsReply) return this.guard(this.#holdReply(reply));
    reply.onPassable(() => {
      try {
        reply.pass();
      } catch (error) {
        reply.discard();
        this.failed(`its reply cannot be written again: ${messageOf(error)}`, undefined);
      }
    });
  }

  /** Sends the copies that faults ask for, each once the one before has been answered. */
  protected async sendCopies(): Promise<void> {
    const { route, call, request } = this;
    const { exchange, treatment, era } = request;
    const fate = { time: undefined, outcome: 'pending', injected: ['duplicate'], note: COPY_NOTE } as const;
    for (let left = treatment?.copies ?? 0; left > 0 && !era.isOver && !route.upstream.isClosed; left--) {
      const { head = call.head, body = request.whole } = this.outbound ?? {};
      if (typeof body === 'string') return route.plan.noteError(exchange.request, body);
      const copy = Exchange.begin(route.trace, { ...exchange.request.toRecord(), ...fate }, era).asRelay();
      await this.repeat({ head, body, copy });
    }
  }

  protected async repeat(outbound: Copy): Promise<void> {
    const { request } = this;
    const { copy } = outbound;
    const reply = await new Promise<RelayedReply | string>((resolve) => {
      const replied = (answer: Answer): void => resolve(new RelayedReply(request, copy, answer));
      new Forwarding(request, outbound, { replied, failed: resolve }).start();
    });
    if (typeof reply === 'string') return copy.finish('failed', reply);
    await reply.gather();
    reply.record(ANSWERS_A_COPY);
    reply.discard();
    copy.finish();
  }

  /** Whether the request is of a test that is over, and so must not use up this one's faults. */
  get #isLate(): boolean {
    return this.route.trace.eras.of(this.call.head, this.request.era).isOver;
  }

  protected guard(work: Promise<void>): void {
    work.catch((error: unknown) => {
      const { exchange } = this.request;
      this.route.plan.noteError(exchange.request, error);
      exchange.finish('failed');
      this.request.breakOff();
    });
  }

  #forward(): void {
    (this.forwarding = new Forwarding(this.request, this.outbound, this)).start();
  }

  async #treatRequest(asSent: Outbound, isTreated: boolean): Promise<void> {
    const { route, request } = this;
    const record = request.draft;
    // A client of ours knows who it is, even at an address that anybody may use.
    const draft = route.trace.recorder.draft({
      ...record,
      from: record.from ?? request.earlier()?.request.from,
    });
    const treatment = (request.treatment = isTreated ? route.plan.treat(draft) : undefined);
    if (treatment?.hides) {
      treatment.noteFired(draft);
      return request.breakOff();
    }
    const outbound = (this.outbound =
      (treatment?.alters && this.#altered(asSent, draft, treatment)) || asSent);
    const sent = { headers: outbound.head.headers, raw: outbound.body ?? record.raw };
    const exchange = request.record({ ...record, ...sent, injected: treatment?.injected });
    if (treatment && !(await treatment.begin(exchange.request))) return hangUp(request, STOPPED);
    if (treatment?.drops) return hangUp(request);
    if (treatment?.fault) {
      route.trace.recorder.update(exchange.request, { outcome: 'dropped' });
      return answerWith(request, faultReply(request, treatment.fault), { injected: ['fail'] });
    }
    this.#forward();
  }

  #altered(asSent: Outbound, draft: Message, treatment: Treatment): Outbound | undefined {
    const { whole } = this.request;
    const { head } = asSent;
    const changed = altered(
      this.route,
      typeof whole === 'string' ? whole : { ...head, body: whole },
      draft,
      treatment,
    );
    if (changed === undefined) return undefined;
    const { headers, body } = changed;
    if (isGrpc(headers) && !('content-length' in headers)) return { ...asSent, body };
    const rawHeaders = reframed(head.rawHeaders, head.headers, headers, body.length);
    return { ...asSent, head: { ...head, headers, rawHeaders, hasBody: true }, body };
  }

  async #holdReply(reply: Reply): Promise<void> {
    const { route, request } = this;
    await reply.gather();
    route.plan.notePassed(request.exchange.request);
    if (request.treatment?.copies) await this.sendCopies();
    if (route.upstream.isClosed && !reply.isCutOff) {
      reply.record({ outcome: 'dropped', note: STOPPED });
      reply.discard();
      return hangUp(request);
    }
    if (!request.treatment?.dropsReply || reply.isCutOff) return treatReply(request, reply);
    reply.record({ outcome: 'dropped', injected: ['drop-reply'] });
    reply.discard();
    hangUp(request);
  }
}
