import { loadContract, MockResponse, WSMock } from 'choreo-rehearsal';
import { fastify } from 'fastify';
import { compare } from './support/compare';
import { PEERS, PeerServer } from './support/peer-server';
import { postBatch } from './support/post-batch';
import { buildProgram, Program } from './support/program';
import { STORE, workloadNamed } from './support/workload';

const SERVERS = 50;
const workload = workloadNamed('400 B');

function toFirstReply(start: () => Promise<{ url: string; stop(): Promise<void> }>): () => Promise<number> {
  return async () => {
    const began = performance.now();
    const server = await start();
    await postBatch(server.url, workload, 1);
    const elapsed = performance.now() - began;
    await server.stop();
    return elapsed;
  };
}

/** @param start Gives what stops the server. */
function cpuToStart(start: () => Promise<() => Promise<unknown>>): () => Promise<number> {
  return async () => {
    const stops = [];
    const before = process.cpuUsage();
    while (stops.length < SERVERS) stops.push(await start());
    const { user, system } = process.cpuUsage(before);
    for (const stop of stops) await stop();
    return (user + system) / SERVERS;
  };
}

async function main(): Promise<void> {
  const [mockFile, soapFile] = [buildProgram('mock'), buildProgram('soap-server')];
  const cold = {
    mock: toFirstReply(() => Program.start(mockFile, workload)),
    soap: toFirstReply(() => Program.start(soapFile, workload)),
    ...(PEERS && { WireMock: toFirstReply(() => PeerServer.wireMock(workload)) }),
  };
  await compare('From a new process to the first reply, ms', cold, [
    ['mock', 'soap', 1],
    ['mock', 'WireMock', 0.2],
  ]);

  const contract = await loadContract(STORE);
  const warm = {
    mock: cpuToStart(async () => {
      const mock = new WSMock('store', contract).returnFor(
        'order',
        new MockResponse().replyWith(workload.reply),
      );
      await mock.start();
      return () => mock.stop();
    }),
    fastify: cpuToStart(async () => {
      const app = fastify().post('/store', () => workload.replyXml);
      await app.listen({ host: '127.0.0.1', port: 0 });
      return () => app.close();
    }),
  };
  await compare('Starting one more server, CPU µs', warm, [['mock', 'fastify', 1.5]]);
}

void main();
