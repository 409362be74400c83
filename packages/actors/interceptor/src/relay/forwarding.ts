import type { Socket } from 'node:net';
import { announce, isAttendedAt, type Exchange } from '@rehearsal/exchange';
import { connectionFailure, MAX_HEADER_BYTES, printableUrl } from '@rehearsal/http';
import { codeOf, messageOf } from '@rehearsal/support';
import {
  counterpartHeaders,
  type Break,
  type Destination,
  type Line,
  type ReceivedHead,
  type ReplyHead,
  type RequestHead,
  type UpstreamCall,
  type UpstreamListener,
} from '@rehearsal/transport';
import { Addresses } from './addresses';
import type { RelayedRequest } from './relayed-request';

export const CALLER_LEFT = 'the caller hung up before the reply';
export const ANSWERS_A_COPY = { outcome: 'dropped', note: 'it answers a copy' } as const;

/** What to send, where that is not simply the request as it comes. */
export interface Outbound {
  readonly head: RequestHead;
  /** In place of the caller's. */
  readonly body?: Buffer | undefined;
  /** The exchange of a duplicate, which nobody waits for. */
  readonly copy?: Exchange | undefined;
  /** Whether we have told the caller to send its body, so that the service's own 100 would be one too many. */
  readonly isContinued?: boolean | undefined;
}

export interface Copy extends Outbound {
  readonly body: Buffer;
  readonly copy: Exchange;
}

/** The service's reply, of which only the head has been read. */
export interface Answer {
  readonly head: ReceivedHead;
  readonly upstream: UpstreamCall;
  /** After a 101. */
  readonly socket: Socket | undefined;
  readonly addresses: Addresses;
}

export interface ForwardingListener {
  replied(answer: Answer): void;
  /** @param how How the service broke the call off. Undefined if it was not reached, has died, or sent garbage. */
  failed(problem: string, how: Break | undefined): void;
  /** The caller has gone, or may have, and the service has been shown the same. */
  deserted?(): void;
}

/** One sending of a request to the target, until the head of its reply. */
export class Forwarding implements UpstreamListener {
  connected: UpstreamListener['connected'];
  #destination!: Destination;
  #addresses!: Addresses;
  #upstream!: UpstreamCall;
  #afterSending: (() => void) | 'sent' | undefined;
  /** To do once the service has answered, or failed to. */
  #cleanUps: (() => void)[] | undefined;
  #skipsContinue: boolean;
  #isCancelled = false;

  constructor(
    private readonly request: RelayedRequest,
    private readonly outbound: Outbound | undefined,
    private readonly listener: ForwardingListener,
  ) {
    this.#skipsContinue = outbound?.isContinued ?? false;
  }

  /** Sends the request as soon as the target can listen. */
  start(): void {
    const { target, parties } = this.request.route;
    const held = target.door?.hold(parties.fromService);
    if (held === undefined) return this.#connect(this.outbound === undefined);
    held
      .then(() => this.#connect(false))
      .catch((error: unknown) => this.listener.failed(messageOf(error), undefined));
  }

  /** Tells the service that nobody waits for its reply any more. */
  cancel(): void {
    this.#isCancelled = true;
    (this.#upstream as UpstreamCall | undefined)?.abort('close');
  }

  sent(): void {
    const next = this.#afterSending;
    this.#afterSending = 'sent';
    this.#exchange.noteDelivered();
    if (typeof next === 'function') next();
  }

  informed(head: ReplyHead): void {
    if (head.status === 100 && this.#skipsContinue) this.#skipsContinue = false;
    else if (!this.outbound?.copy) this.request.call.inform(head);
  }

  replied(head: ReceivedHead, socket?: Socket): void {
    const addresses = this.#addresses;
    this.#cleanUp();
    this.listener.replied({ head: addresses.forCaller(head), upstream: this.#upstream, socket, addresses });
  }

  failed(error: unknown, how: Break | undefined): void {
    const { door } = this.request.route.target;
    const { endpoint, life } = this.#destination;
    const problem =
      codeOf(error) === 'HPE_HEADER_OVERFLOW'
        ? `${printableUrl(endpoint)} answered with headers larger than ${MAX_HEADER_BYTES} bytes.`
        : connectionFailure(printableUrl(endpoint), error, 'targetTls').message;
    const tell = (): void => this.listener.failed(problem, door?.life() === life ? how : undefined);
    this.#cleanUp();
    if (door && !this.request.hasCallerLeft) void door.afterFailure().then(tell, tell);
    else tell();
  }

  declined(): void {
    const { call, upload } = this.request;
    if (upload.end === undefined) call.declineBody();
  }

  get #exchange(): Exchange {
    return this.outbound?.copy ?? this.request.exchange;
  }

  #cleanUp(): void {
    for (const cleanUp of this.#cleanUps?.splice(0) ?? []) cleanUp();
  }

  #connect(isUntouched: boolean): void {
    const { route, call } = this.request;
    const destination = (this.#destination = route.destination);
    const line = this.outbound?.copy
      ? route.upstream.spareLine(call, destination)
      : route.upstream.lineFor(call, destination);
    if (!(line instanceof Promise)) return this.#send(line, isUntouched);
    // A service may never let the line open.
    if (!this.outbound?.copy) call.onAbort(() => this.#upstream ?? this.listener.deserted?.());
    line.then((opened) => this.#send(opened, false)).catch((error: unknown) => this.failed(error, undefined));
  }

  #send(line: Line, isUntouched: boolean): void {
    const { route, call, upload } = this.request;
    const { body, copy } = this.outbound ?? {};
    if (copy || call.connection.socket.destroyed) (this.#cleanUps ??= []).push(() => line.retire());
    if (this.#isCancelled) return this.#cleanUp();
    if (upload.end === 'cut-off' || (!copy && this.request.isWithdrawn)) {
      this.#cleanUp();
      return this.request.giveUp();
    }
    const head = this.#addressed(this.outbound?.head ?? call.head);
    const { endpoint } = this.#destination;
    // A server of ours that is known only by its URL may share the trace.
    if (route.target.mock || isAttendedAt(route.trace, Number(endpoint.port)))
      this.connected = (port) => this.#announce(head, port ?? 0);
    const upstream = (this.#upstream = line.send(head, this, isUntouched ? call : undefined));
    if (body) upstream.end(body, call.trailers);
    else upload.passTo(upstream);
    // A delayed request still reaches its target after the caller has given up, as it would on a slow network.
    if (!copy && !this.request.hasCallerLeft) this.#followCaller(upstream);
  }

  #addressed(head: RequestHead): RequestHead {
    const { route, call } = this.request;
    this.#addresses = new Addresses(this.#destination.endpoint, call, route, route.target.nodes);
    const url = route.targetOf(head.url, () => this.request.exchange.request);
    const rawHeaders = this.#addresses.forTarget(counterpartHeaders(head.headers, head.rawHeaders));
    return url === head.url && rawHeaders === head.rawHeaders ? head : { ...head, url, rawHeaders };
  }

  #announce({ method, url, headers }: RequestHead, port: number): void {
    const { route, upload } = this.request;
    const cleanUps = (this.#cleanUps ??= []);
    const offer = (exchange: Exchange): void => {
      const body = this.outbound?.body ?? (upload.isKeptWhole ? upload.joined : undefined);
      const withdraw = announce(
        route.target.mock?.trace ?? route.trace,
        { method, url, headers, body },
        exchange,
        port,
      );
      if (withdraw) cleanUps.push(withdraw);
    };
    if (this.outbound?.copy) offer(this.outbound.copy);
    else this.request.onRecorded(offer);
  }

  /** Shows the service whatever the caller does to its connection. */
  #followCaller(upstream: UpstreamCall): void {
    const { call, upload } = this.request;
    call.onAbort((how) => {
      upstream.abort(how);
      this.listener.deserted?.();
    });
    // Some callers, such as PHP with a one-way operation, hang up as soon as they have sent their request.
    const halfClose = (): void => {
      upstream.halfClose();
      this.listener.deserted?.();
    };
    call.onHalfClose(() => (this.#afterSending === 'sent' ? halfClose() : (this.#afterSending = halfClose)));
    upload.onEnd(() => upload.end === 'cut-off' && !call.isAborted && upstream.abort('close'));
  }
}
