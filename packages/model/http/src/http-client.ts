import type { Dispatcher } from 'undici';
import type { Headers } from '@rehearsal/core';
import { clock, loadOutsideSandbox, TimeoutError } from '@rehearsal/support';
import { bodyTooLarge } from './compression';
import { connectionFailure } from './connection-failure';
import type { SendOptions } from './http-caller';
import { checkClientTls, type ClientTls } from './tls';
import { printableUrl, targetAt } from './urls';
import { NO_BODY, type WireRequest, type WireResponse } from './wire';

/** Header names are case-insensitive, but some SOAP servers look for exactly this one. */
function asSpelt(headers: Headers): Headers {
  if (headers.soapaction === undefined) return headers;
  const { soapaction, ...others } = headers;
  return { ...others, SOAPAction: soapaction };
}

/** Gathers one reply. undici's handler interface costs a fraction of its streams. */
class ReplyCollector implements Dispatcher.DispatchHandler {
  #status = 0;
  #headers: Headers = {};
  #size = 0;
  #controller: Dispatcher.DispatchController | undefined;
  #isOver = false;
  readonly #chunks: Buffer[] = [];
  readonly #cancelTimer: () => void;

  constructor(
    private readonly address: () => string,
    private readonly options: SendOptions,
    private readonly resolve: (response: WireResponse) => void,
    private readonly reject: (error: unknown) => void,
  ) {
    this.#cancelTimer = clock.after(options.timeout, () =>
      this.#fail(
        new TimeoutError(`${address()} did not answer within ${options.timeout} ms (the timeout option).`),
      ),
    );
    options.signal?.addEventListener('abort', this);
  }

  handleEvent(): void {
    this.#fail(this.options.signal?.reason);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#isOver) controller.abort(new Error('given up'));
  }

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    this.#status = status;
    this.#headers = { ...headers };
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.#size > this.options.maxBodyBytes) this.#fail(bodyTooLarge(this.options.maxBodyBytes));
    else this.#chunks.push(chunk);
  }

  onResponseEnd(): void {
    this.#finish();
    // Copied, since a chunk is a view that would keep the whole socket buffer alive in the trace.
    const body = this.#size === 0 ? NO_BODY : Buffer.concat(this.#chunks, this.#size);
    this.resolve({ status: this.#status, headers: this.#headers, body });
  }

  onResponseError(_: unknown, error: Error): void {
    this.#controller = undefined;
    this.#fail(connectionFailure(this.address(), error));
  }

  #fail(error: unknown): void {
    if (this.#isOver) return;
    this.#finish();
    this.reject(error);
    this.#controller?.abort(new Error('given up'));
  }

  #finish(): void {
    this.#isOver = true;
    this.#cancelTimer();
    this.options.signal?.removeEventListener('abort', this);
  }
}

/** Sends requests over kept-alive connections, which never keep the process alive. */
export class HttpClient {
  readonly #tls: ClientTls | undefined;
  #agent: Dispatcher | undefined;

  constructor(tls?: ClientTls) {
    this.#tls = tls && checkClientTls(tls);
  }

  /** Any status is a result. Rejects with `ConnectionError`, `TimeoutError`, `LimitError` or the signal's reason. */
  send(endpoint: URL, request: WireRequest, options: SendOptions): Promise<WireResponse> {
    return new Promise((resolve, reject) => {
      options.signal?.throwIfAborted();
      const { origin } = endpoint;
      const path = targetAt(endpoint, request.url);
      const body = request.body.length === 0 ? null : request.body;
      const collector = new ReplyCollector(() => printableUrl(origin + path), options, resolve, reject);
      this.#dispatcher().dispatch(
        { origin, path, method: request.method, headers: asSpelt(request.headers), body },
        collector,
      );
    });
  }

  /** Closes the connections and fails the calls on them. The client can be used again. */
  async close(): Promise<void> {
    const agent = this.#agent;
    this.#agent = undefined;
    await agent?.destroy();
  }

  #dispatcher(): Dispatcher {
    if (this.#agent === undefined) {
      const { Agent } = loadOutsideSandbox<typeof import('undici')>('undici');
      // Our own deadline covers the whole call.
      this.#agent = new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { ...this.#tls } });
    }
    return this.#agent;
  }
}
