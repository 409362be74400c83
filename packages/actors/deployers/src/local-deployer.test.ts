import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { watchGauges } from '@rehearsal/load';
import { LocalDeployer, type DeployedNode } from './local-deployer';

const running = new Set<number>();

async function startNode(_: string, number: number, listener?: RequestListener): Promise<DeployedNode> {
  const server = createServer(
    listener ??
      ((request, response) =>
        request.pipe(response.setHeader('node', number).setHeader('path', request.url!))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  running.add(number);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop`,
    stop() {
      running.delete(number);
      server.close().closeAllConnections();
    },
  };
}

async function nodesAnswering(url: string): Promise<string> {
  let nodes = '';
  for (let call = 0; call < 6; call++) nodes += (await fetch(url)).headers.get('node');
  return [...nodes].sort().join('');
}

let deployer: LocalDeployer;
afterEach(() => deployer.restore());

test('shares the requests of one caller between the nodes, as they come and go', async () => {
  const first = await startNode('shop', 1);
  deployer = new LocalDeployer({ startNode, runningNodes: () => [first.url] });
  const url = await deployer.scale('shop', 3);
  const readGauges = watchGauges();
  expect(await nodesAnswering(url)).toBe('112233');
  expect(await deployer.scale('shop', 2)).toBe(url);
  expect(await nodesAnswering(url)).toBe('111222');
  const balancer = readGauges().find(({ part }) => part === 'balancer');
  expect(balancer?.role).toBe('shop');
  expect(balancer?.busy).toBeGreaterThan(0);
  await deployer.restore();
  expect([...running]).toEqual([1]);
  expect(watchGauges()().map(({ part }) => part)).not.toContain('balancer');
  await first.stop();
});

test('passes the path and a large body through', async () => {
  deployer = new LocalDeployer({ startNode });
  const body = 'ã'.repeat(1_000_000);
  const reply = await fetch(`${await deployer.scale('shop', 1)}?a=1`, { method: 'POST', body });
  expect(reply.headers.get('path')).toBe('/shop?a=1');
  expect((await reply.text()) === body).toBe(true);
});

test('a node that is down gives 502', async () => {
  const gone = await startNode('shop', 1);
  await gone.stop();
  deployer = new LocalDeployer({ startNode, runningNodes: () => [gone.url] });
  const reply = await fetch(await deployer.scale('shop', 1), { method: 'POST', body: 'x' });
  expect([reply.status, await reply.text()]).toEqual([502, expect.stringContaining('refused')]);
});

test('a node that will not start is named, and the role stays as it was', async () => {
  deployer = new LocalDeployer({
    startNode: (role, number) =>
      number === 3 ? Promise.reject(new Error('No licence.')) : startNode(role, number),
  });
  const url = await deployer.scale('shop', 1);
  await expect(deployer.scale('shop', 4)).rejects.toThrow(
    'Node 3 of 4 for "shop" did not start. No licence.',
  );
  expect([...running]).toEqual([1]);
  expect(await nodesAnswering(url)).toBe('111111');
  await expect(deployer.scale('shop', 0)).rejects.toThrow(
    'nodes of "shop" must be a whole number, 1 or more',
  );
});

test('a node with no proper URL is refused, and stopped', async () => {
  deployer = new LocalDeployer({
    startNode: async (role, number) => ({ ...(await startNode(role, number)), url: '127.0.0.1:1' }),
  });
  await expect(deployer.scale('shop', 1)).rejects.toThrow('Its url must be an http:// or https:// URL');
  expect([...running]).toEqual([]);
});
