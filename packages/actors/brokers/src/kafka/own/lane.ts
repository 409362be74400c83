import { clock } from '@rehearsal/support';
import type { Api } from '../wire/api';
import type { Draft } from '../wire/fields';
import type { NodeConnection } from './node-connection';

/** The way to one node, which keeps the order of requests, and outlasts a connection that is closed or has expired. */
export class Lane {
  #connection: NodeConnection | undefined;
  #opening: Promise<NodeConnection> | undefined;
  #lastAnswer: Promise<unknown> | undefined;

  constructor(private readonly open: () => Promise<NodeConnection>) {}

  ask<Request, Response>(api: Api<Request, Response>, request: Draft<Request>): Promise<Response> {
    const send = (connection: NodeConnection): Promise<Response> =>
      (this.#lastAnswer = connection.ask(api, request));
    const connection = this.#usable();
    return connection && !this.#opening ? send(connection) : this.connection().then(send);
  }

  connection(): Promise<NodeConnection> {
    const connection = this.#usable();
    if (connection && !this.#opening) return Promise.resolve(connection);
    if (this.#opening) return this.#opening;
    const opening = (this.#opening = this.#renew());
    const end = (): void => (this.#opening = undefined);
    opening.then(end, end);
    return opening;
  }

  close(): void {
    this.#connection?.close();
  }

  #usable(): NodeConnection | undefined {
    const connection = this.#connection;
    return connection?.isOpen && clock.now() < connection.expiresAt ? connection : undefined;
  }

  async #renew(): Promise<NodeConnection> {
    await this.#lastAnswer?.catch(() => undefined);
    this.close();
    return (this.#connection = await this.open());
  }
}
