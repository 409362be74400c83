import type { Socket } from 'node:net';
import { messageOf, ProtocolError } from '@rehearsal/support';
import { FrameSplitter } from '../../taps/frame-splitter';
import { ApiVersions } from '../wire/apis/cluster';
import { SaslHandshake } from '../wire/apis/login';
import { ERRORS } from '../wire/error-codes';
import { frameSize, readHead, readRequest, writeResponse, type RequestHead } from '../wire/frames';
import { apiName } from './api-names';
import type { Caller, Service, Surroundings } from './service';

/** Serves the requests of one client as Kafka does: one at a time, in their order. */
export class Connection {
  readonly #queue: Buffer[] = [];
  readonly #closeListeners = new Set<() => void>();
  #waiting: { readonly key: number; readonly hurry: () => void } | undefined;
  /** After the oldest handshake of SASL, the login comes with no head. */
  #isLoginNext = false;

  constructor(
    private readonly socket: Socket,
    private readonly services: ReadonlyMap<number, Service>,
    private readonly surroundings: Surroundings,
  ) {
    const splitter = new FrameSplitter(
      (bytes) => this.#sizeOf(bytes),
      (frame) => this.#queue.push(frame),
    );
    socket.on('data', (chunk: Buffer) => this.#goOn(() => splitter.push(chunk)));
    socket.on('error', () => socket.destroy());
    socket.on('close', () => this.#closeListeners.forEach((listener) => listener()));
  }

  #sizeOf(bytes: Buffer): number | undefined {
    const [size, { maxBytes }] = [frameSize(bytes), this.surroundings];
    if (size === undefined || size <= maxBytes) return size;
    throw new ProtocolError(`A request has ${size} bytes, and the limit is ${maxBytes}.`);
  }

  #goOn(step: () => void): void {
    try {
      step();
      while (this.#queue.length > 0 && !this.#waiting && !this.socket.destroyed)
        this.#serve(this.#queue.shift() as Buffer);
      const [next, waiting] = [this.#queue[0], this.#waiting];
      if (next && waiting && readHead(next).key !== waiting.key) waiting.hurry();
    } catch (error) {
      this.surroundings.noteProblem(`The embedded Kafka closed a connection. ${messageOf(error)}`);
      this.socket.destroy();
    }
  }

  #serve(frame: Buffer): void {
    if (this.#isLoginNext) {
      this.#isLoginNext = false;
      return void this.socket.write(Buffer.alloc(4));
    }
    const head = readHead(frame);
    const service = this.services.get(head.key);
    if (!service) throw new ProtocolError(`It does not implement ${apiName(head.key)}.`);
    const { api } = service;
    if (head.version < api.versions[0] || head.version > api.versions[1]) return this.#refuse(service, head);
    this.#isLoginNext = head.key === SaslHandshake.key && head.version === 0;

    let hurry = (): void => {};
    const caller: Caller = {
      ...head,
      onHurry: (listener) => (hurry = listener),
      onClose: (listener) => {
        this.#closeListeners.add(listener);
        return () => this.#closeListeners.delete(listener);
      },
    };
    const reply = (response: unknown): void => {
      this.#waiting = undefined;
      if (response !== null && this.socket.writable) this.socket.write(writeResponse(api, head, response));
    };
    const answer = service.answer(readRequest(api, frame), caller);
    if (!(answer instanceof Promise)) return reply(answer);
    this.#waiting = { key: head.key, hurry };
    void answer.then((response) => this.#goOn(() => reply(response)));
  }

  /** A newer client must be told which versions to ask in. Nothing else can be answered in a layout that we lack. */
  #refuse({ api: { key, name, versions } }: Service, head: RequestHead): void {
    const [oldest, newest] = versions;
    if (key !== ApiVersions.key)
      throw new ProtocolError(
        `It implements ${name} in versions ${oldest} to ${newest}, not ${head.version}.`,
      );
    const response = { errorCode: ERRORS.UNSUPPORTED_VERSION, apis: [{ key, oldest, newest }] };
    this.socket.write(writeResponse(ApiVersions, { ...head, version: 0 }, response));
  }
}
