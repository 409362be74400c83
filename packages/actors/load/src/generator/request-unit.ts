import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { newTraceparent, type Headers } from '@rehearsal/core';
import { describeConnectionFailure, NO_BODY } from '@rehearsal/http';
import { connectTo, type OutgoingRequest, type ReplyListener } from '@rehearsal/transport';
import type { LoadPlan } from '../load-options';
import type { RequestWork } from './load-job';
import type { Unit } from './open-loop';
import { replyJudge, type ReplyJudge } from './reply-judge';
import { isInSample } from './schedule';

class JudgedReply implements ReplyListener {
  #status = 0;
  #headers: Headers = {};
  readonly #chunks: Buffer[] = [];

  constructor(
    private readonly work: RequestWork,
    private readonly judge: ReplyJudge,
    private readonly done: (error?: string) => void,
  ) {}

  onHead(status: number, headers: Headers): void {
    this.#status = status;
    this.#headers = headers;
  }

  onData(chunk: Buffer): void {
    if (this.work.replyCheck) this.#chunks.push(chunk);
  }

  onEnd(trailers?: Headers): void {
    const body = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : (this.#chunks[0] ?? NO_BODY);
    this.done(this.judge({ status: this.#status, headers: this.#headers, body, trailers }));
  }

  onError(error: unknown): void {
    this.done(`${this.work.origin} ${describeConnectionFailure(error)}`);
  }
}

/** undici compiles its parser at its first request, which would count as the service's time. */
async function primeHttpClient(): Promise<void> {
  const server = createServer((_, response) => response.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const connections = connectTo(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {});
  await new Promise<void>((onEnd, onError) => {
    const request = { method: 'GET', path: '/', headers: {}, body: NO_BODY };
    connections.send(request, {
      onHead: () => undefined,
      onData: () => undefined,
      onEnd: () => onEnd(),
      onError,
    });
  });
  await connections.close();
  server.close();
}

/** Sends the encoded requests in turn, each as a conversation of its own. */
export async function requestUnit(work: RequestWork, { recordedShare }: LoadPlan): Promise<Unit> {
  if (!work.connection.http2) await primeHttpClient();
  const connections = connectTo(work.origin, work.connection);
  const judge = replyJudge(work);
  return (number, done) => {
    const { method, path, headers, body } = work.requests[number % work.requests.length] as OutgoingRequest;
    const traceparent = newTraceparent(isInSample(number, recordedShare));
    const request = { method, path, headers: { traceparent, ...headers }, body };
    return connections.send(request, new JudgedReply(work, judge, done));
  };
}
