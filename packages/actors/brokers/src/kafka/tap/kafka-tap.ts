import { clock, ProtocolError } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import type { Addresses, FrameReader, Link, Tap } from '../../taps/link';
import type { KafkaContext } from '../kafka-context';
import type { Api } from '../wire/api';
import {
  correlationIdOf,
  readHead,
  readRequest,
  writeRequest,
  writeResponse,
  type RequestHead,
} from '../wire/frames';
import { sizeLimit } from '../wire/limits';
import { BareLogin } from './bare-login';
import { attempt, Exchange } from './exchange';
import type { Call, Connection, Follower } from './follower';
import { frameSizes } from './frame-sizes';
import { fallbackFor, isFallback, type Offer } from './offer';

/**
 * With this many responses owed, the service is read no further. The broker must be read on, since one response may
 * wait for a later one.
 */
const MOST_OWED = 32;

/** Shows the requests and responses of one connection to their followers, and passes the rest on unread. */
export class KafkaTap implements Tap, Connection {
  readonly fromService: FrameReader;
  readonly fromBroker: FrameReader;
  /** Responses come in the order of their requests. */
  readonly #forService: Exchange[] = [];
  readonly #atBroker: Exchange[] = [];
  readonly #closeListeners: (() => void)[] = [];
  readonly #login = new BareLogin();
  readonly #report = (error: unknown): void => this.link.report(error);
  #onRoom: (() => void) | undefined;
  #onBrokerGone: (() => void) | undefined;

  constructor(
    private readonly link: Link,
    readonly party: Party,
    private readonly offer: Offer,
    private readonly context: Pick<KafkaContext, 'host' | 'settings'>,
  ) {
    const sizes = frameSizes(sizeLimit(context.settings.maxBodyBytes));
    this.fromService = { sizeOf: sizes.request, read: (frame) => this.#requested(frame) };
    this.fromBroker = { sizeOf: sizes.response, read: (frame) => this.#responded(frame) };
  }

  get addresses(): Addresses {
    return this.link.addresses;
  }

  get isOpen(): boolean {
    return this.link.isOpen;
  }

  get hasServiceEnded(): boolean {
    return this.link.hasServiceEnded;
  }

  get awaitsBroker(): boolean {
    return this.#atBroker.some(({ isAwaited }) => isAwaited);
  }

  onClose(listener: () => void): void {
    this.#closeListeners.push(listener);
  }

  close(): void {
    this.link.close();
  }

  closed(): void {
    this.#onRoom?.();
    for (const exchange of this.#atBroker) exchange.loseService();
    for (const listener of this.#closeListeners.splice(0)) attempt(listener, this.#report);
    if (!this.awaitsBroker) return;
    const cancel = clock.after(this.context.settings.timeout, () => this.link.hangUp());
    this.context.host.holdUp(new Promise<void>((resolve) => (this.#onBrokerGone = resolve)).then(cancel));
  }

  brokerGone(): void {
    for (const exchange of this.#atBroker.splice(0)) exchange.lose();
    this.#onBrokerGone?.();
  }

  #holdUp(work: Promise<unknown>, goOn: () => void): void {
    this.context.host.holdUp(this.link.holdUp(work, goOn));
  }

  #requested(frame: Buffer): void {
    if (this.#login.takesFromService(frame)) return this.link.toBroker(frame);
    if (this.#forService.length >= MOST_OWED)
      return this.#holdUp(new Promise<void>((resolve) => (this.#onRoom = resolve)), () =>
        this.#requested(frame),
      );
    const head = readHead(frame);
    const fallback = fallbackFor(head);
    if (fallback) return this.#answer(this.#open(head), fallback);
    const followers = this.offer.followersOf(head);
    const api = followers[0]?.api;
    if (api === undefined) return this.#send(this.#open(head), frame);
    const call = { request: readRequest(api, frame), head, connection: this };
    const inquiries: Promise<unknown>[] = [];
    for (const follower of followers) {
      const inquiry = follower.vet?.(call);
      // It is left behind if a later follower throws.
      inquiry?.catch(() => undefined);
      if (inquiry) inquiries.push(inquiry);
    }
    if (inquiries.length === 0) return this.#plan(api, followers, call, frame);
    this.#holdUp(Promise.all(inquiries), () => this.#plan(api, followers, call, frame));
  }

  #open(head: RequestHead, api?: Api): Exchange {
    const exchange = new Exchange(head, api, this.#report);
    this.#forService.push(exchange);
    return exchange;
  }

  #plan(api: Api, followers: readonly Follower[], call: Call<unknown>, frame: Buffer): void {
    const { head } = call;
    const exchange = this.#open(head, api);
    let { request } = call;
    try {
      for (const follower of followers) {
        const plan = follower.plan?.({ ...call, request });
        if (!plan) continue;
        exchange.add(plan);
        request = plan.request ?? request;
        if (plan.answer !== undefined) return this.#answer(exchange, writeResponse(api, head, plan.answer));
      }
      this.#send(exchange, request === call.request ? frame : writeRequest(api, head, request));
    } catch (error) {
      exchange.lose();
      throw error;
    }
  }

  #send(exchange: Exchange, frame: Buffer): void {
    this.#atBroker.push(exchange);
    this.link.toBroker(frame);
  }

  #responded(frame: Buffer): void {
    const exchange = this.#atBroker[0];
    if (this.#login.takesFromBroker(frame, exchange?.head)) return this.link.toService(frame);
    if (exchange?.head.correlationId !== correlationIdOf(frame))
      throw new ProtocolError('The broker answered a request that was not made.');
    this.#login.noteResponse(exchange.head, frame);
    if (isFallback(exchange.head, frame)) exchange.lose();
    this.#atBroker.shift();
    this.#answer(exchange, frame);
    if (!this.isOpen && !this.awaitsBroker) this.link.hangUp();
  }

  #answer(exchange: Exchange, frame: Buffer): void {
    const waiting = exchange.respond(frame);
    if (waiting) waiting.then(() => this.#flush()).catch((error: unknown) => this.link.fail(error));
    else this.#flush();
  }

  #flush(): void {
    while (this.#forService[0]?.response !== undefined) {
      const response = this.#forService.shift()?.response;
      if (response) this.link.toService(response);
    }
    if (this.#forService.length <= MOST_OWED / 2) this.#onRoom?.();
  }
}
