import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { dial, parseBrokerUrl } from '../../schemes';
import { FrameSplitter } from '../../taps/frame-splitter';
import type { Api } from '../wire/api';
import { ApiVersions, Metadata } from '../wire/apis/cluster';
import { SaslAuthenticate, SaslHandshake } from '../wire/apis/login';
import { ERRORS } from '../wire/error-codes';
import { frameSize, readHead, readRequest, writeResponse } from '../wire/frames';
import { Cluster } from './cluster';

type Script = [Api, (request: never) => object][];

const endings: (() => void)[] = [];
afterEach(() => endings.splice(0).forEach((end) => end()));

async function listen(serve: (socket: Socket) => void) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => (sockets.push(socket.on('error', () => {})), serve(socket)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => (server.close(), sockets.forEach((socket) => socket.destroy()));
  endings.push(close);
  return { host: '127.0.0.1', port: (server.address() as AddressInfo).port, close };
}

/** A broker that misbehaves as no real one can be made to, and knows only old versions. */
function scripted(script: Script): ReturnType<typeof listen> {
  const apis = script.map(([{ key }]) => ({ key, oldest: 0, newest: 1 }));
  const all: Script = [[ApiVersions, () => ({ apis })], ...script];
  return listen((socket) => {
    const splitter = new FrameSplitter(frameSize, (frame) => {
      const head = readHead(frame);
      const [api, answer] = all.find(([{ key }]) => key === head.key) as Script[number];
      socket.write(writeResponse(api, head, answer(readRequest(api, frame) as never)));
    });
    socket.on('data', (chunk: Buffer) => splitter.push(chunk));
  });
}

async function connect(url: string, onLoss: (cause: unknown) => void = () => {}): Promise<Cluster> {
  const cluster = new Cluster({ timeout: 30_000, dial: (broker) => dial(broker, undefined) });
  endings.unshift(() => cluster.close());
  await cluster.connect(parseBrokerUrl(url), onLoss);
  return cluster;
}

test('a server of another kind is called so', async () => {
  const { port } = await listen((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));

  await expect(connect(`kafka://127.0.0.1:${port}`)).rejects.toThrow('it does not speak Kafka');
});

test('a password is not sent in the clear when the URL asks for SCRAM', async () => {
  const authenticate = jest.fn(() => ({}));
  const { port } = await scripted([
    [SaslHandshake, () => ({ errorCode: ERRORS.UNSUPPORTED_SASL_MECHANISM, mechanisms: ['PLAIN'] })],
    [SaslAuthenticate, authenticate],
  ]);

  await expect(connect(`kafka://me:secret@127.0.0.1:${port}?mechanism=SCRAM-SHA-256`)).rejects.toThrow(
    'it offers a login by PLAIN, and not by SCRAM-SHA-256',
  );
  expect(authenticate).not.toHaveBeenCalled();
});

test('a broker that does not know the password is not believed', async () => {
  const answer = (text: string): string =>
    text.startsWith('n,,') ? `r=${text.split('r=')[1]}more,s=c2FsdA==,i=4096` : 'v=Zm9yZ2Vk';
  const { port } = await scripted([
    [SaslHandshake, () => ({})],
    [SaslAuthenticate, ({ token }: { token: Buffer }) => ({ token: Buffer.from(answer(String(token))) })],
  ]);

  await expect(connect(`kafka://me:secret@127.0.0.1:${port}`)).rejects.toThrow(
    'could not prove that it knows the password',
  );
});

test('a node that is gone is named, and the cluster is lost only with the last', async () => {
  const script: Script = [
    [Metadata, () => ({ brokers: nodes.map((node, nodeId) => ({ ...node, nodeId })) })],
  ];
  const [first, second] = [await scripted(script), await scripted(script)];
  const nodes = [first, second];
  let onLoss = (): void => {};
  const lost = jest.fn(() => onLoss());
  const cluster = await connect(`kafka://127.0.0.1:${first.port}`, lost);

  first.close();
  await expect(cluster.ask(Metadata, {}, 0)).rejects.toThrow(
    `its node 0 cannot be reached at 127.0.0.1:${first.port}, the address in its "advertised.listeners"`,
  );
  await cluster.retrying(() => cluster.describe([]));
  expect(lost).not.toHaveBeenCalled();

  second.close();
  await new Promise<void>((resolve) => (onLoss = resolve));
  expect(lost).toHaveBeenCalledTimes(1);
});
