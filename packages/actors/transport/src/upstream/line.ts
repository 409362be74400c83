import type { Socket } from 'node:net';
import type { Break } from '../breaks';
import type { Inflow, Outflow, ReceivedHead, ReplyHead, RequestHead, ServedCall } from '../call';

/** A call as the one who passes it on to a service has it. `body` is there once the reply's head has come. */
export interface UpstreamCall extends Inflow, Outflow {
  /** How the service broke it off, if it did. */
  readonly break: Break;
  abort(how: Break): void;
  /** Closes our side of the connection, once the request has gone. */
  halfClose(): void;
}

export interface UpstreamListener {
  /** The request has a connection, from this local port. */
  connected?: ((port: number | undefined) => void) | undefined;
  /** All of the request has gone. */
  sent(): void;
  informed(head: ReplyHead): void;
  /** @param socket After a 101, the connection, paused. */
  replied(head: ReceivedHead, socket?: Socket): void;
  /** There will be no reply. `how` is undefined if the service was not reached, or did not answer in HTTP. */
  failed(error: unknown, how: Break | undefined): void;
  /** An HTTP/2 service that has replied wants no more of the request. */
  declined(): void;
}

/** The counterpart of one caller's connection. */
export interface Line {
  /** @param source The caller's own call, if its body has not been touched and is to go on as it comes. */
  send(head: RequestHead, listener: UpstreamListener, source?: ServedCall): UpstreamCall;
  /** Closes it as soon as no call is under way. */
  retire(how?: Break): void;
}
