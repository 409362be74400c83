import { createServer } from 'node:http';
import path from 'node:path';
import { Service, type RSClient, type Run, type ServiceOptions, type StartService } from 'choreo-rehearsal';
import { choreographyOf } from '../choreography/relays';

const LONG = 600_000;
const command = [process.execPath, path.join(__dirname, 'fixtures/late.js')];
const idle = [process.execPath, '-e', 'setInterval(() => {}, 1000)'];

/** It returns 200 ms before it listens. */
const start: StartService = ({ PORT }) => {
  const server = createServer((_, response) => response.end());
  const timer = setTimeout(() => server.listen(Number(PORT), '127.0.0.1'), 200);
  return () => {
    clearTimeout(timer);
    server.close().closeAllConnections();
  };
};

function enact(services: Record<string, ServiceOptions>, rest = {}): Promise<Run> {
  const all = Object.entries(services).map(
    ([name, options]) => new Service({ name, readyTimeout: LONG, ...options }),
  );
  return choreographyOf(Object.keys(services), all, rest).enact();
}

async function statusOf(run: Run, name = 'shop'): Promise<number> {
  return (await run.client<RSClient>(name).get('/')).status;
}

async function partnerStatus(run: Run, name: string): Promise<unknown> {
  const { body } = await run.client<RSClient>(name).get('/');
  return (body.value as { partner?: number }).partner;
}

describe.each<[string, ServiceOptions]>([
  ['a command', { command }],
  ['a command that says it is ready too soon', { command, ready: { output: 'starting' } }],
  ['a function', { start }],
])('%s that listens late', (_, shop) => {
  test('gets the first call after enact, restart and reset, from any client, and once', async () => {
    await using run = await enact({ shop });
    expect(await statusOf(run)).toBe(200);

    await run.service('shop').restart();
    expect((await fetch(run.url('shop'), { method: 'POST', body: 'order' })).status).toBe(200);

    await run.service('shop').kill();
    await run.reset();
    expect(await statusOf(run)).toBe(200);
    expect(run.trace.messages.map(({ kind }) => kind)).toEqual(['request', 'response']);
  });

  test('gets its set-up calls', async () => {
    const enacting = enact({ shop }, { setUp: [{ call: 'shop', operation: 'POST /stock' }] });
    await expect(enacting.then((run) => run.stop())).resolves.toBeUndefined();
  });

  test('answers on every node after scale, whether or not it was called before', async () => {
    await using run = await enact({ shop });
    for (const nodes of [2, 3]) {
      await run.scale('shop', nodes);
      const statuses = await Promise.all(Array.from({ length: 6 }, () => statusOf(run)));
      expect(statuses).toEqual(Array(6).fill(200));
    }
  });

  test('gives 502 once it has been killed, even to a call that was waiting', async () => {
    await using run = await enact({ shop: { ...shop, env: { DELAY: LONG } } });
    const waiting = statusOf(run);
    await run.service('shop').kill();

    expect([await waiting, await statusOf(run)]).toEqual([502, 502]);
  });
});

test('load begins when its service listens', async () => {
  await using run = await enact({ shop: { command, env: { DELAY: 1500 } } });

  const load = run.client<RSClient>('shop').multipleRequest('GET /', undefined, 20, { duration: 300 });
  await run.trace.waitFor({ kind: 'request' }, { timeout: 30_000 });

  expect((await fetch(run.service('shop').origin)).status).toBe(200);
  expect((await load).failed).toBe(0);
});

test('a worker holds up neither enact, restart, reset nor scale', async () => {
  await using run = await enact({ worker: { command: idle }, shop: { command } });
  await run.service('worker').restart();
  await run.scale('worker', 2);
  await run.reset();

  expect(await statusOf(run)).toBe(200);
});

test('a call to a service that never listens fails after readyTimeout, and the timeline says why', async () => {
  await using run = await enact({ shop: { command: idle, readyTimeout: 2500 } });

  expect(await statusOf(run)).toBe(502);
  expect(run.timeline()).toContain('is being called, but does not listen on its port yet');
});

describe('a service that calls a partner as it starts', () => {
  const calling = (partner: string): ServiceOptions => ({
    command,
    env: { PARTNER: `\${${partner}.url}`, DELAY: 0 },
  });

  test('reaches one that is slower', async () => {
    await using run = await enact({ shop: calling('bank'), bank: { command, env: { DELAY: 1500 } } });
    expect(await partnerStatus(run, 'shop')).toBe(200);
  });

  test('reaches one that has yet to be started', async () => {
    const vault = { command, ready: 'port', env: { DELAY: 500 } } as const;
    await using run = await enact({ shop: calling('bank'), bank: { start, needs: ['vault'] }, vault });
    expect(await partnerStatus(run, 'shop')).toBe(200);
  });

  test('is not kept waiting by one that is waiting for its answer', async () => {
    await using run = await enact({ shop: calling('bank'), bank: calling('shop') });
    expect([await partnerStatus(run, 'shop'), await partnerStatus(run, 'bank')]).toContain(502);
  });

  test('is not kept waiting by one that needs it', async () => {
    const shop = { ...calling('bank'), ready: 'port' } as const;
    await using run = await enact({ shop, bank: { command, needs: ['shop'] } });
    expect(await partnerStatus(run, 'shop')).toBe(502);
  });
});

test('a call that makes its service crash always fails with the death', async () => {
  await using run = await enact({ shop: { command, env: { DELAY: 0 } } });
  for (let round = 0; round < 5; round++) {
    await expect(run.client<RSClient>('shop').get('/crash')).rejects.toThrow('exited with code 3');
    await run.reset();
  }
});
