import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client, type Dispatcher } from 'undici';
import { newTraceparent, type Headers } from '@rehearsal/core';
import { describeConnectionFailure, NO_BODY } from '@rehearsal/http';
import type { LoadPlan } from '../load-options';
import type { EncodedRequest, RequestWork } from './load-job';
import type { Unit } from './open-loop';
import { replyProblem } from './reply-problem';
import { isInSample } from './schedule';

class Exchange implements Dispatcher.DispatchHandler {
  #status = 0;
  #headers: Headers = {};
  readonly #chunks: Buffer[] = [];

  constructor(
    private readonly work: RequestWork,
    private readonly connection: Client,
    private readonly idle: Client[],
    private readonly done: (error?: string) => void,
  ) {}

  abandon(): void {
    void this.connection.destroy();
  }

  /** undici tells its two kinds of handler apart by this method. */
  onRequestStart(): void {}

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    this.#status = status;
    this.#headers = headers;
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.work.reply !== 'any') this.#chunks.push(chunk);
  }

  onResponseEnd(): void {
    const body = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : (this.#chunks[0] ?? NO_BODY);
    this.idle.push(this.connection);
    this.done(replyProblem({ status: this.#status, headers: this.#headers, body }, this.work));
  }

  onResponseError(_: unknown, error: Error): void {
    if (!this.connection.destroyed) this.idle.push(this.connection);
    this.done(`${this.work.origin} ${describeConnectionFailure(error)}`);
  }
}

/** undici compiles its parser at its first request, which would count as the service's time. */
async function primeHttpClient(): Promise<void> {
  const server = createServer((_, response) => response.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new Client(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  await (await client.request({ method: 'GET', path: '/' })).body.dump();
  await client.destroy();
  server.close();
}

/** Sends the encoded requests in turn, each as a conversation of its own. */
export async function requestUnit(work: RequestWork, { recordedShare }: LoadPlan): Promise<Unit> {
  await primeHttpClient();
  // A stack, since undici's pool searches all its connections for each request.
  const idle: Client[] = [];
  const options = { headersTimeout: 0, bodyTimeout: 0, connect: { ...work.tls } };
  return (number, done) => {
    const { method, path, headers, body } = work.requests[number % work.requests.length] as EncodedRequest;
    const connection = idle.pop() ?? new Client(work.origin, options);
    const exchange = new Exchange(work, connection, idle, done);
    const traceparent = newTraceparent(isInSample(number, recordedShare));
    connection.dispatch(
      { method, path, headers: { traceparent, ...headers }, body: body.length > 0 ? body : null },
      exchange,
    );
    return exchange;
  };
}
