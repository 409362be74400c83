import type { Socket } from 'node:net';
import { FrameSplitter, type FrameSize } from './frame-splitter';

/** Takes one direction of a connection, frame by frame. Either function throws on what it cannot read. */
export interface FrameReader {
  readonly sizeOf: FrameSize;
  readonly read: (frame: Buffer) => void;
}

/** Speaks the protocol on one connection between a service and the broker. */
export interface Tap {
  readonly fromService: FrameReader;
  readonly fromBroker: FrameReader;
  /** While this holds, the broker is still read after the service has gone, until the tap calls `hangUp`. */
  readonly awaitsBroker?: boolean;
  closed(): void;
  /** After `closed`: nothing more will come from the broker. */
  brokerGone?(): void;
}

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** Where one party reaches the brokers of a cluster, which tell their clients of each other. */
export interface Addresses {
  /** The address that the party was given. */
  given(): Promise<Endpoint>;
  /** One that leads to a certain broker. It is opened when it is first asked for. */
  forNode(nodeId: number, advertised: Endpoint): Promise<Endpoint>;
}

/** A service's connection to us, and ours to the broker on its behalf. They end together. */
export class Link {
  readonly #service: Socket;
  readonly #broker: Socket;
  #onClose: (() => void) | undefined;
  #isOpen = true;
  #hearsBroker = true;
  #run: { tap: Tap; failed: (error: unknown) => void } | undefined;
  /** While the service is held up: the frames that it has sent meanwhile. */
  #backlog: Buffer[] | undefined;
  #hasServiceEnded = false;

  constructor(
    service: Socket,
    broker: Socket,
    readonly addresses: Addresses,
  ) {
    this.#service = service;
    this.#broker = broker;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Whether it was the service that hung up, or was cut off. */
  get hasServiceEnded(): boolean {
    return this.#hasServiceEnded;
  }

  run(tap: Tap, events: { closed: () => void; failed: (error: unknown) => void }): void {
    this.#onClose = () => {
      tap.closed();
      events.closed();
    };
    this.#run = { tap, failed: events.failed };
    const { sizeOf, read } = tap.fromService;
    const fromService = {
      sizeOf,
      read: (frame: Buffer) => (this.#backlog ? void this.#backlog.push(frame) : read(frame)),
    };
    this.#pump(this.#service, this.#broker, fromService, events.failed);
    this.#pump(this.#broker, this.#service, tap.fromBroker, events.failed);
  }

  /** Reads nothing more of the service until `work` is done and `goOn` has run. Never rejects. */
  async holdUp<Result>(work: Promise<Result>, goOn: (result: Result) => void): Promise<void> {
    this.#backlog ??= [];
    this.#service.pause();
    try {
      const result = await work;
      const backlog = this.#backlog;
      this.#backlog = undefined;
      if (this.#isOpen) goOn(result);
      let count = 0;
      while (count < backlog.length && this.#isOpen && !this.#backlog)
        this.#run?.tap.fromService.read(backlog[count++] as Buffer);
      if (this.#backlog) return void (this.#backlog = backlog.slice(count));
      if (this.#hasServiceEnded) this.close();
      else this.#service.resume();
    } catch (error) {
      this.fail(error);
    }
  }

  fail(error: unknown): void {
    if (this.#isOpen) this.report(error);
    this.close();
  }

  report(error: unknown): void {
    this.#run?.failed(error);
  }

  toService(bytes: Buffer): void {
    if (this.#service.writable) this.#service.write(bytes);
  }

  toBroker(bytes: Buffer): void {
    if (this.#broker.writable) this.#broker.write(bytes);
  }

  /** What has been written still arrives, since it is already in the trace. */
  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    this.#service.end().resume();
    this.#broker.resume();
    if (!this.#run?.tap.awaitsBroker) this.#broker.end();
    this.#onClose?.();
    if (!this.#run?.tap.awaitsBroker) this.hangUp();
  }

  /** Closes it, and awaits nothing more of the broker. */
  hangUp(): void {
    if (!this.#hearsBroker) return;
    this.#hearsBroker = false;
    this.close();
    this.#broker.end();
    this.#run?.tap.brokerGone?.();
  }

  /** The service sees its connection break. */
  cut(): void {
    this.#hasServiceEnded ||= this.#isOpen;
    this.close();
    this.#service.destroy();
  }

  #pump(source: Socket, sink: Socket, reader: FrameReader, failed: (error: unknown) => void): void {
    const isBroker = source === this.#broker;
    const isRead = (): boolean => (isBroker ? this.#hearsBroker : this.#isOpen);
    const splitter = new FrameSplitter(reader.sizeOf, (frame) => isRead() && reader.read(frame));
    source.setNoDelay(true);
    source.on('data', (chunk: Buffer) => {
      if (!isRead()) return;
      sink.cork();
      try {
        splitter.push(chunk);
      } catch (error) {
        failed(error);
        if (isBroker) this.hangUp();
        else this.close();
      }
      sink.uncork();
      if (sink.writableNeedDrain && this.#isOpen) source.pause();
    });
    sink.on('drain', () => (isBroker || !this.#backlog) && source.resume());
    for (const ending of ['end', 'error', 'close']) source.on(ending, () => this.#ended(source));
  }

  #ended(source: Socket): void {
    this.#hasServiceEnded ||= source === this.#service && this.#isOpen;
    if (source === this.#broker) this.hangUp();
    // What the service sent before it left must still reach the broker.
    else if (!this.#backlog) this.close();
  }
}
