import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parentPort } from 'node:worker_threads';
import { Agent } from 'undici';
import { clock } from '@rehearsal/support';
import type { Acknowledgement, NodeList } from './balancer/balancer-messages';
import { NodePool } from './balancer/node-pool';
import { relay } from './balancer/relay';
import { EITHER_LOOPBACK } from './loopback';

const LONGEST_DRAIN = 5000;

const pool = new NodePool();
const agent = new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: EITHER_LOOPBACK });

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const node = pool.pick();
  if (!node) return void response.writeHead(503).end('The role has no nodes.');
  node.inFlight++;
  response.on('close', () => node.inFlight--);
  relay(agent, node.origin, request, response);
});

function acknowledge(): void {
  parentPort?.postMessage({ port: (server.address() as AddressInfo).port } satisfies Acknowledgement);
}

async function use({ origins }: NodeList): Promise<void> {
  const leaving = pool.replace(origins);
  const deadline = clock.now() + LONGEST_DRAIN;
  while (leaving.some((node) => node.inFlight > 0) && clock.now() < deadline) await clock.sleep(5);
  acknowledge();
}

parentPort?.on('message', (list: NodeList) => void use(list));
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, acknowledge);
