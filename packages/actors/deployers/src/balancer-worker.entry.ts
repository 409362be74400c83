import type { AddressInfo } from 'node:net';
import { parentPort } from 'node:worker_threads';
import { clock } from '@rehearsal/support';
import type { Acknowledgement, NodeList } from './balancer/balancer-messages';
import { balancerServer } from './balancer/balancer-server';
import { NodePool } from './balancer/node-pool';

const LONGEST_DRAIN = 5000;

const pool = new NodePool();
const server = balancerServer(pool);

function acknowledge(): void {
  parentPort?.postMessage({ port: (server.address() as AddressInfo).port } satisfies Acknowledgement);
}

async function use({ origins }: NodeList): Promise<void> {
  const leaving = pool.replace(origins);
  const deadline = clock.now() + LONGEST_DRAIN;
  while (leaving.some((node) => node.inFlight + node.openStreams > 0) && clock.now() < deadline)
    await clock.sleep(5);
  for (const { lines } of leaving) for (const line of lines.values()) line.retire();
  acknowledge();
}

parentPort?.on('message', (list: NodeList) => void use(list));
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, acknowledge);
