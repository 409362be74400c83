import type { Socket } from 'node:net';
import type { AdapterSettings } from '../../adapter';
import { FrameSplitter } from '../../taps/frame-splitter';
import type { Api } from '../wire/api';
import type { Draft } from '../wire/fields';
import { frameSize, readResponse, writeRequest } from '../wire/frames';

/** Our own connections to the brokers, which no tap reads. */
export class Cluster {
  #socket: Socket | undefined;
  #count = 0;
  readonly #waiting: ((frame: Buffer) => void)[] = [];

  constructor(private readonly settings: AdapterSettings) {}

  async connect(url: URL, onLoss: (cause: unknown) => void): Promise<void> {
    const socket = (this.#socket = this.settings.dial(url));
    const splitter = new FrameSplitter(frameSize, (frame) => this.#waiting.shift()?.(frame));
    socket.on('data', (chunk: Buffer) => splitter.push(chunk));
    await new Promise((resolve, reject) => socket.once('connect', resolve).on('error', reject));
    socket.on('close', () => this.#socket === socket && onLoss(undefined));
  }

  /** In the newest version that both sides know. Requests to one node keep their order. */
  ask<Request, Response>(
    api: Api<Request, Response>,
    request: Draft<Request>,
    _nodeId?: number,
  ): Promise<Response> {
    const head = {
      key: api.key,
      version: api.versions[1],
      correlationId: this.#count++,
      clientId: 'rehearsal',
    };
    this.#socket?.write(writeRequest(api, head, request));
    return new Promise((resolve) => this.#waiting.push((frame) => resolve(readResponse(api, head, frame))));
  }

  close(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.destroy();
  }
}
