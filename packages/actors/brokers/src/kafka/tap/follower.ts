import type { Party } from '../../broker-event';
import type { Addresses } from '../../taps/link';
import type { Api } from '../wire/api';
import type { Draft } from '../wire/fields';
import type { RequestHead } from '../wire/frames';

/** One connection of a service to one of the cluster's brokers. */
export interface Connection {
  readonly party: Party;
  readonly addresses: Addresses;
  readonly isOpen: boolean;
  /** Whether it was the service that hung up, or was cut off. */
  readonly hasServiceEnded: boolean;
  onClose(listener: () => void): void;
  close(): void;
}

export interface Call<Request> {
  readonly request: Request;
  readonly head: RequestHead;
  readonly connection: Connection;
}

/** What is to become of one request. Whatever it does not change passes as the bytes that came. */
export interface Plan<Request, Response> {
  /** Goes to the broker in its place. */
  readonly request?: Request | undefined;
  /** The service gets this in its turn, and the broker hears nothing. Earlier followers see it as the response. */
  readonly answer?: Draft<Response> | undefined;
  /** The service expects no response, so it is given none. The broker must be made to send one. */
  readonly isOneWay?: boolean | undefined;
  /** Returns the response if it has changed. The service waits for a promise, but later responses are read meanwhile. */
  readonly onResponse?: ((response: Response) => Response | void | Promise<Response | void>) | undefined;
  /** The response is still awaited, for up to `timeout`, when the service has gone. `isOneWay` implies it. */
  readonly outlivesService?: boolean | undefined;
  /** The connection ended with the request unanswered, or a follower threw before `onResponse` was through. */
  readonly onLost?: (() => void) | undefined;
}

/** Reads one kind of request on every connection. Several may follow one kind, each after those before it. */
export interface Follower<Request = unknown, Response = unknown> {
  readonly api: Api<Request, Response>;
  /** What must be found out first, if anything. The connection's requests wait for it. */
  vet?(call: Call<Request>): Promise<unknown> | undefined;
  plan?(call: Call<Request>): Plan<Request, Response> | void;
}

export function follow<Request, Response>(
  api: Api<Request, Response>,
  steps: Omit<Follower<Request, Response>, 'api'>,
): Follower {
  return { api, ...steps } as Follower;
}
