import { ProtocolError } from '@rehearsal/support';
import type { Party } from '../../broker-event';
import type { Addresses, FrameReader, Link, Tap } from '../../taps/link';
import type { Api } from '../wire/api';
import {
  correlationIdOf,
  frameSize,
  readHead,
  readRequest,
  readResponse,
  writeRequest,
  writeResponse,
  type RequestHead,
} from '../wire/frames';
import type { Call, Connection, Follower, Plan } from './follower';

/** A request whose response the service has yet to get. Responses come in the order of their requests. */
interface Open {
  readonly head: RequestHead;
  readonly api?: Api | undefined;
  readonly plans: readonly Plan<unknown, unknown>[];
  /** Null if the service is to get none. */
  response?: Buffer | null;
}

/** Shows the requests and responses of one connection to their followers, and passes the rest on unread. */
export class KafkaTap implements Tap, Connection {
  readonly fromService: FrameReader = { sizeOf: frameSize, read: (frame) => this.#requested(frame) };
  readonly fromBroker: FrameReader = { sizeOf: frameSize, read: (frame) => this.#responded(frame) };
  readonly #forService: Open[] = [];
  readonly #atBroker: Open[] = [];
  readonly #closeListeners: (() => void)[] = [];

  constructor(
    private readonly link: Link,
    readonly party: Party,
    private readonly followers: ReadonlyMap<number, readonly Follower[]>,
    private readonly holdUp: (work: Promise<unknown>) => void,
  ) {}

  get addresses(): Addresses {
    return this.link.addresses;
  }

  get isOpen(): boolean {
    return this.link.isOpen;
  }

  get hasServiceEnded(): boolean {
    return this.link.hasServiceEnded;
  }

  onClose(listener: () => void): void {
    this.#closeListeners.push(listener);
  }

  closed(): void {
    for (const { plans } of this.#atBroker.splice(0)) for (const plan of plans) plan.onLost?.();
    for (const listener of this.#closeListeners.splice(0)) listener();
  }

  #requested(frame: Buffer): void {
    const head = readHead(frame);
    const followers = this.followers.get(head.key) ?? [];
    const api = followers[0]?.api;
    if (api === undefined) return this.#send({ head, plans: [] }, frame);
    const call = { request: readRequest(api, frame), head, connection: this };
    const inquiries = followers.map((follower) => follower.vet?.(call)).filter((one) => one !== undefined);
    if (inquiries.length === 0) return this.#plan(api, followers, call, frame);
    this.holdUp(this.link.holdUp(Promise.all(inquiries), () => this.#plan(api, followers, call, frame)));
  }

  #plan(api: Api, followers: readonly Follower[], call: Call<unknown>, frame: Buffer): void {
    const { head } = call;
    const plans: Plan<unknown, unknown>[] = [];
    let { request } = call;
    for (const follower of followers) {
      const plan = follower.plan?.({ ...call, request });
      if (!plan) continue;
      plans.push(plan);
      request = plan.request ?? request;
      if (plan.answer === undefined) continue;
      this.#forService.push({
        head,
        plans,
        response: plan.isOneWay ? null : writeResponse(api, head, plan.answer),
      });
      return this.#flush();
    }
    this.#send({ head, api, plans }, request === call.request ? frame : writeRequest(api, head, request));
  }

  #send(open: Open, frame: Buffer): void {
    this.#forService.push(open);
    this.#atBroker.push(open);
    this.link.toBroker(frame);
  }

  #responded(frame: Buffer): void {
    const open = this.#atBroker[0];
    if (open?.head.correlationId !== correlationIdOf(frame))
      throw new ProtocolError('The broker answered a request that was not made.');
    const { api, head, plans } = open;
    const readers = plans.flatMap(({ onResponse }) => onResponse ?? []).reverse();
    const original = api && readers.length > 0 ? readResponse(api, head, frame) : undefined;
    this.#atBroker.shift();
    const goOn = (response: unknown, isChanged: boolean): void => {
      const reader = readers.shift();
      if (reader) {
        const next = (changed: unknown): void =>
          goOn(changed ?? response, isChanged || changed !== undefined);
        const result = reader(response);
        if (result instanceof Promise) result.then(next).catch((error: unknown) => this.link.fail(error));
        else next(result);
        return;
      }
      const isOneWay = plans.some((plan) => plan.isOneWay);
      open.response = isOneWay ? null : api && isChanged ? writeResponse(api, head, response) : frame;
      this.#flush();
    };
    goOn(original, false);
  }

  #flush(): void {
    while (this.#forService[0]?.response !== undefined) {
      const response = this.#forService.shift()?.response;
      if (response) this.link.toService(response);
    }
  }
}
