import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MockResponse, Service } from 'choreo-rehearsal';
import { ask, choreographyOf, isAlive, RELAY, relay, type RelayState } from './relays';

function isZombie(pid: number): boolean {
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Bounded by the test's timeout. */
async function untilGone(...pids: number[]): Promise<boolean> {
  for (let tries = 0; tries < 1000 && pids.some((pid) => isAlive(pid) && !isZombie(pid)); tries++)
    await sleep(20);
  return !pids.some((pid) => isAlive(pid) && !isZombie(pid));
}

test('a killed service comes back at the same address, and reset starts one that is down', async () => {
  await using run = await choreographyOf(['shop'], [relay('shop')]).enact();
  const shop = run.service('shop');
  const before = await ask(run, 'shop', '/env');

  await shop.kill();
  expect([shop.isRunning, isAlive(before.pid)]).toEqual([false, false]);
  await shop.restart();
  expect((await ask(run, 'shop', '/env')).env.PORT).toBe(before.env.PORT);
  await shop.stop();
  run.verify();
  await run.reset();

  expect(await ask(run, 'shop', '/count')).toMatchObject({ count: 1, pid: shop.pid });
});

test('set-up calls stay out of the trace, and are made again after a restart', async () => {
  const setUp = [{ call: 'shop', operation: 'GET /count' }];
  await using run = await choreographyOf(['shop'], [relay('shop')], { setUp }).enact();
  expect(run.trace.length).toBe(0);
  await run.reset();
  expect(await ask(run, 'shop', '/count')).toMatchObject({ count: 2 });

  await run.service('shop').restart();
  await run.reset();

  expect(run.trace.length).toBe(0);
  expect(await ask(run, 'shop', '/count')).toMatchObject({ count: 2 });
});

test('a service that dies unasked fails waits, calls and verify at once, with the end of its output', async () => {
  await using run = await choreographyOf(['shop', 'bank'], [relay('shop'), relay('bank')]).enact();
  const death = /"bank" exited with code 3, unasked[^]*out of memory/;
  const pending = [run.trace.waitFor({ operation: 'never' }, { timeout: 50_000 }), ask(run, 'shop', '/hang')];
  const failures = Promise.all(pending.map((promise) => expect(promise).rejects.toThrow(death)));

  await fetch(`${run.service('bank').origin}/exit`).catch(() => undefined);

  await failures;
  expect(() => run.verify()).toThrow(death);
});

test.each([
  [
    { command: [process.execPath, '-e', 'console.log("no database"); process.exit(1)'] },
    /"bank" exited with code 1 before it was ready[^]*no database/,
  ],
  [{ ready: { output: 'never printed' }, readyTimeout: 300 }, /"bank" was not ready within 300 ms/],
  [{ command: ['no-such-program'] }, /there is no program "no-such-program"/],
  [
    { command: undefined, start: () => Promise.reject(new Error('no image')) },
    /"bank" did not start: no image/,
  ],
  [
    { command: undefined, start: () => new Promise<never>(() => {}), readyTimeout: 50 },
    /its function has not finished/,
  ],
  [
    { env: { KEY: '${env.NOT_SET_ANYWHERE}' } },
    /services.bank.env.KEY: the environment variable NOT_SET_ANYWHERE is not set/,
  ],
])('a service that does not get ready fails enact, which stops the others (%#)', async (options, message) => {
  const stop = jest.fn();
  const services = [
    new Service({ name: 'shop', start: () => stop }),
    relay('bank', { ...options, needs: ['shop'] }),
  ];

  await expect(choreographyOf(['shop', 'bank'], services).enact()).rejects.toThrow(message);

  expect(stop).toHaveBeenCalledTimes(1);
});

test('a service starts after those that it needs, and can call a mock as it starts', async () => {
  const answers: unknown[] = [];
  const start = async (env: Readonly<Record<string, string>>): Promise<() => void> => {
    for (const url of [`${env.BANK}/count`, `${env.DEPOT}/stock`])
      answers.push(await (await fetch(url)).json());
    return () => {};
  };
  const shop = new Service({
    name: 'shop',
    start,
    needs: ['bank'],
    env: { BANK: '${bank.url}', DEPOT: '${depot.url}' },
  });

  await using run = await choreographyOf(
    ['shop', 'bank', 'depot'],
    [shop, relay('bank', { ready: { path: '/env' } })],
  ).enact({
    beforeStart: (early) =>
      early.mock('depot').returnFor('GET /stock', new MockResponse().replyWith({ count: 7 })),
  });

  expect(answers).toMatchObject([{ count: 1 }, { count: 7 }]);
  expect(run.trace.filter({ from: 'shop' }).length).toBe(2);
});

test('stopping leaves no process and no server', async () => {
  const run = await choreographyOf(['shop'], [relay('shop', { env: { CHILD: true } })]).enact();
  const { pid, child } = await ask(run, 'shop', '/env');
  const url = run.url('shop');

  await run.stop();

  expect(await untilGone(pid, child)).toBe(true);
  await expect(fetch(url)).rejects.toThrow();
  expect(run.trace.length).toBe(2);
});

test('no process outlives a test run that is killed', async () => {
  const program = `
    const { Choreography, Role, Service } = require('choreo-rehearsal');
    const shop = new Service({ name: 'shop', command: [process.execPath, process.argv[1]], path: '/', env: { CHILD: 1 } });
    new Choreography({ roles: [new Role('shop')], services: [shop] }).enact()
      .then((run) => run.client('shop').get('/env'))
      .then(({ body: { value: { pid, child } } }) => console.log(JSON.stringify({ pid, child })));`;
  const owner = spawn(process.execPath, ['-e', program, RELAY], { stdio: ['ignore', 'pipe', 'inherit'] });
  const { pid, child } = JSON.parse(String((await once(owner.stdout, 'data'))[0])) as RelayState;
  expect([isAlive(pid), isAlive(child)]).toEqual([true, true]);

  owner.kill('SIGKILL');

  expect(await untilGone(pid, child)).toBe(true);
});

test('runs of one choreography do not collide', async () => {
  const choreography = choreographyOf(['shop'], [relay('shop')]);
  const runs = await Promise.all([1, 2, 3].map(() => choreography.enact()));
  try {
    const answers = await Promise.all(runs.map((run) => ask(run, 'shop', '/count')));

    expect(answers.map(({ count }) => count)).toEqual([1, 1, 1]);
  } finally {
    await Promise.all(runs.map((run) => run.stop()));
  }
});
