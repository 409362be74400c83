import { once } from 'node:events';
import net, { type AddressInfo, type Socket } from 'node:net';
import tls from 'node:tls';
import { Broker, type BrokerOptions } from 'choreo-rehearsal';
import type { Api } from '../../../../packages/actors/brokers/src/kafka/wire/api';
import { ApiVersions, Metadata } from '../../../../packages/actors/brokers/src/kafka/wire/apis/cluster';
import type { Draft } from '../../../../packages/actors/brokers/src/kafka/wire/fields';
import * as frames from '../../../../packages/actors/brokers/src/kafka/wire/frames';
import { FrameSplitter } from '../../../../packages/actors/brokers/src/taps/frame-splitter';
import { PATIENTLY } from '../../../support/test-broker';
import type { Identity } from '../../transport/certificates';

export {
  ApiVersions,
  FindCoordinator,
  Metadata,
} from '../../../../packages/actors/brokers/src/kafka/wire/apis/cluster';
export { Fetch, Produce } from '../../../../packages/actors/brokers/src/kafka/wire/apis/records';
export { frames };

/** No Kafka has it, so no tap reads it. A scripted node answers with its id. */
export const WHO_ARE_YOU = 200;

export function sized(...parts: (Buffer | string)[]): Buffer {
  const frame = Buffer.concat([Buffer.alloc(4), ...parts.map((part) => Buffer.from(part))]);
  frame.writeUInt32BE(frame.length - 4);
  return frame;
}

export function bareRequest(key: number, version: number, body: Buffer | string = ''): Buffer {
  return sized(Buffer.of(0, key, 0, version, 0, 0, 0, 7, 255, 255), body);
}

/** A client that sends what it is told to. */
export class Caller {
  readonly closed: Promise<unknown>;
  readonly #frames: Buffer[] = [];

  constructor(readonly socket: Socket) {
    const splitter = new FrameSplitter(frames.frameSize, (frame) =>
      socket.emit('frame', this.#frames.push(frame)),
    );
    socket.on('data', (chunk: Buffer) => splitter.push(chunk)).on('error', () => {});
    this.closed = new Promise((resolve) => socket.once('close', resolve));
  }

  async next(): Promise<Buffer> {
    if (this.#frames.length === 0)
      await Promise.race([this.closed, new Promise((resolve) => this.socket.once('frame', resolve))]);
    return this.#frames.shift() ?? Promise.reject(new Error('The connection was closed.'));
  }

  send(frame: Buffer): Promise<Buffer> {
    this.socket.write(frame);
    return this.next();
  }

  async ask<Request, Response>(
    api: Api<Request, Response>,
    request: Draft<Request> = {} as Draft<Request>,
    version = api.versions[1],
  ): Promise<Response> {
    const head = { key: api.key, version, correlationId: 1, clientId: 'test' };
    return frames.readResponse(api, head, await this.send(frames.writeRequest(api, head, request)));
  }

  async whoAnswers(): Promise<number> {
    return (await this.send(bareRequest(WHO_ARE_YOU, 0))).readUInt8(8);
  }
}

type Script = (frame: Buffer, socket: Socket) => boolean | void;

/** Brokers that say who they are and what they know, and whatever else a test has them say. */
export class ScriptedCluster {
  nodes: { nodeId: number; host: string; port: number }[] = [];
  /** As a Kafka far newer than today's would list them. */
  apis = Array.from({ length: 100 }, (_, key) => ({ key, oldest: 0, newest: 30 }));
  /** Sees each frame first, and returns true for one that it has dealt with. */
  script: Script = () => false;
  readonly #servers: { server: net.Server; sockets: Socket[] }[] = [];

  async addNode(identity?: Identity): Promise<void> {
    const nodeId = this.#servers.length + 1;
    const sockets: Socket[] = [];
    const serve = (socket: Socket): void => {
      const splitter = new FrameSplitter(frames.frameSize, (frame) => this.#answer(frame, socket, nodeId));
      sockets.push(
        socket
          .setNoDelay()
          .on('error', () => {})
          .on('data', (chunk: Buffer) => splitter.push(chunk)),
      );
    };
    const server = identity ? tls.createServer(identity, serve) : net.createServer(serve);
    this.#servers.push({ server, sockets });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    this.nodes.push({ nodeId, host: '127.0.0.1', port: (server.address() as AddressInfo).port });
  }

  hostOf(nodeId: number): string {
    return `127.0.0.1:${this.nodes[nodeId - 1]?.port}`;
  }

  /** Answers one kind of request from now on. */
  on<Response>(api: Api<unknown, Response>, response: Draft<Response>): void {
    const earlier = this.script;
    this.script = (frame, socket) => {
      const head = frames.readHead(frame);
      if (head.key !== api.key) return earlier(frame, socket);
      socket.write(frames.writeResponse(api, head, response));
      return true;
    };
  }

  stopNode(nodeId: number): void {
    const { server, sockets } = this.#servers[nodeId - 1]!;
    server.close();
    for (const socket of sockets) socket.destroy();
  }

  stop(): void {
    this.#servers.forEach((_, index) => this.stopNode(index + 1));
  }

  #answer(frame: Buffer, socket: Socket, nodeId: number): void {
    if (this.script(frame, socket)) return;
    const head = frames.readHead(frame);
    if (head.key === ApiVersions.key)
      socket.write(frames.writeResponse(ApiVersions, head, { apis: this.apis }));
    else if (head.key === Metadata.key)
      socket.write(frames.writeResponse(Metadata, head, { brokers: this.nodes }));
    else socket.write(sized(frame.subarray(8, 12), Buffer.of(nodeId)));
  }
}

/** Whatever it opens is closed after each test. */
export function useScripts() {
  const closings: (() => unknown)[] = [];
  afterEach(async () => {
    for (const close of closings.splice(0).reverse()) await close();
  });

  async function cluster(size: number, identity?: Identity): Promise<ScriptedCluster> {
    const made = new ScriptedCluster();
    closings.push(() => made.stop());
    while (made.nodes.length < size) await made.addNode(identity);
    return made;
  }

  async function broker(url: string | undefined, options: BrokerOptions = {}): Promise<Broker> {
    const made = new Broker(url, { protocol: 'kafka', isolate: false, ...PATIENTLY, ...options });
    closings.push(() => made.stop());
    return made.start();
  }

  function call(to: string | { port: number }): Caller {
    const socket = net.connect(typeof to === 'string' ? Number(new URL(to).port) : to.port, '127.0.0.1');
    closings.push(() => socket.destroy());
    return new Caller(socket.setNoDelay());
  }

  /** A cluster, a broker before it, and a connection of the service "shop". */
  async function tapped(size = 1, options: BrokerOptions = {}) {
    const kafka = await cluster(size);
    const started = await broker(`kafka://${kafka.hostOf(1)}`, options);
    const url = await started.urlFor('shop');
    return { kafka, broker: started, url, shop: call(url) };
  }

  return { cluster, broker, call, tapped, afterwards: (close: () => unknown) => void closings.push(close) };
}
