import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Service, type Run, type ServiceOptions } from 'choreo-rehearsal';
import { ask, choreographyOf, relay } from '../../features/choreography/relays';

function enactBank(bank: Service): Promise<Run> {
  return choreographyOf(['shop', 'bank'], [relay('shop', { env: { BANK: '${bank.url}' } }), bank]).enact();
}

async function nodesAnswering(run: Run): Promise<number> {
  const pids = new Set<number>();
  for (let call = 0; call < 4; call++) pids.add((await ask(run, 'shop', '/call/BANK/count')).pid);
  expect(pids).not.toContain(undefined);
  return pids.size;
}

// The machine must have ::1.
describe('a service that listens on ::1 alone', () => {
  const env = { LISTEN_ON: '::1' };

  test.each<ServiceOptions['ready']>(['port', 'started', { path: '/count' }, { output: 'listening' }])(
    'gets ready by %j, and can be scaled, called and restarted',
    async (ready) => {
      await using run = await enactBank(relay('bank', { env, ready }));
      await run.scale('bank', 2);
      expect(await nodesAnswering(run)).toBe(2);

      await run.service('bank').restart();

      expect(await nodesAnswering(run)).toBe(2);
      expect(run.trace.filter({ from: 'shop', to: 'bank' }).length).toBe(8);
    },
  );

  test('tells where it listens, and is called there after a reset has started it again', async () => {
    await using run = await enactBank(relay('bank', { env }));
    expect(run.service('bank').origin).toMatch(/^http:\/\/\[::1\]:\d+$/);

    await run.service('bank').kill();
    await run.reset();

    expect(await ask(run, 'shop', '/call/BANK/count')).toMatchObject({ count: 1 });
  });

  test('is found when it listens, and is first called, only after its readyTimeout', async () => {
    const server = createServer((_request, response) => response.end('here'));
    const start = () => () => server.close().closeAllConnections();
    await using run = await enactBank(new Service({ name: 'bank', start, readyTimeout: 200 }));
    await sleep(250);
    await once(server.listen(Number(new URL(run.service('bank').origin).port), '::1'), 'listening');

    expect(await (await fetch(run.url('bank'))).text()).toBe('here');
  });

  test('is followed when a function starts it on the other loopback address each time', async () => {
    const hosts = ['::1', '127.0.0.1', '::1'];
    const start: ServiceOptions['start'] = async ({ PORT }) => {
      const host = hosts.shift();
      const server = createServer((_request, response) => response.end(host));
      await once(server.listen(Number(PORT), host), 'listening');
      return () => server.close().closeAllConnections();
    };
    await using run = await enactBank(new Service({ name: 'bank', start, ready: 'port' }));

    for (const host of ['::1', '127.0.0.1', '::1']) {
      expect(await (await fetch(run.url('bank'))).text()).toBe(host);
      if (hosts.length > 0) await run.service('bank').restart();
    }
  });
});

test('one that listens nowhere is told of with both addresses', async () => {
  const command = [process.execPath, '-e', 'setInterval(() => {}, 1000)'];

  await expect(enactBank(relay('bank', { command, readyTimeout: 300 }))).rejects.toThrow(
    /nothing accepts connections on 127\.0\.0\.1:(\d+) or \[::1\]:\1\./,
  );
});
