import type { Socket } from 'node:net';
import { FrameSplitter } from '../../taps/frame-splitter';
import type { Api } from '../wire/api';
import { ApiVersions } from '../wire/apis/cluster';
import type { Draft } from '../wire/fields';
import { correlationIdOf, frameSize, readResponse, writeRequest, type RequestHead } from '../wire/frames';
import { check, Disconnection } from './failures';

/** A list of versions is far shorter, and text or TLS, read as a length, far longer. */
const LONGEST_GREETING = 65_536;
const TLS_ALERT = 0x15;

interface Waiting {
  readonly head: RequestHead;
  readonly take: (frame: Buffer) => void;
  readonly fail: (error: Error) => void;
}

/** One socket to one broker, which answers its requests one after another. */
export class NodeConnection {
  /** Resolves to the reason. */
  readonly closed: Promise<Error>;
  /** When to open another, since the broker will no longer accept this one's login. */
  expiresAt = Infinity;
  readonly #waiting: Waiting[] = [];
  readonly #versions = new Map<number, { oldest: number; newest: number }>();
  #count = 0;
  #failure: Error | undefined;

  constructor(private readonly socket: Socket) {
    const splitter = new FrameSplitter(
      (bytes) => this.#sizeOf(bytes),
      (frame) => this.#answered(frame),
    );
    socket.setNoDelay(true).on('error', (error) => this.close(error));
    socket.on('data', (chunk: Buffer) => {
      try {
        splitter.push(chunk);
      } catch (error) {
        this.close(error as Error);
      }
    });
    this.closed = new Promise((resolve) => socket.once('close', () => resolve(this.close())));
  }

  get isOpen(): boolean {
    return this.#failure === undefined;
  }

  /** Learns the broker's versions, by the one request that every broker can read. */
  async greet(): Promise<void> {
    const { errorCode, apis } = await this.#send(ApiVersions, 0, {});
    check(errorCode, 'its list of versions');
    for (const one of apis) this.#versions.set(one.key, one);
  }

  /** The newest that both sides know, if any. */
  versionOf({ key, versions: [oldest, newest] }: Api): number | undefined {
    const theirs = this.#versions.get(key);
    const version = Math.min(newest, theirs?.newest ?? -1);
    return theirs && version >= Math.max(oldest, theirs.oldest) ? version : undefined;
  }

  ask<Request, Response>(api: Api<Request, Response>, request: Draft<Request>): Promise<Response> {
    const version = this.versionOf(api);
    if (version !== undefined) return this.#send(api, version, request);
    return Promise.reject(new Error(`it lacks ${api.name} in the versions ${api.versions.join(' to ')}`));
  }

  close(cause?: Error): Error {
    this.#failure ??= new Disconnection(cause?.message ?? 'it closed the connection', { cause });
    this.socket.destroy();
    for (const { fail } of this.#waiting.splice(0)) fail(this.#failure);
    return this.#failure;
  }

  #send<Request, Response>(
    api: Api<Request, Response>,
    version: number,
    request: Draft<Request>,
  ): Promise<Response> {
    return new Promise((resolve, fail) => {
      if (this.#failure) throw this.#failure;
      const head = { key: api.key, version, correlationId: this.#count++ | 0, clientId: 'rehearsal' };
      this.socket.write(writeRequest(api, head, request));
      this.#waiting.push({ head, fail, take: (frame) => resolve(readResponse(api, head, frame)) });
    });
  }

  #sizeOf(bytes: Buffer): number | undefined {
    const size = frameSize(bytes);
    if (this.#versions.size > 0 || size === undefined || size <= LONGEST_GREETING) return size;
    throw new Error(
      bytes[0] === TLS_ALERT
        ? 'it speaks TLS, for which the URL starts with kafkas://'
        : 'it does not speak Kafka',
    );
  }

  #answered(frame: Buffer): void {
    const waiting = this.#waiting[0];
    if (waiting?.head.correlationId !== correlationIdOf(frame)) throw new Error('it does not speak Kafka');
    waiting.take(frame);
    this.#waiting.shift();
  }
}
