import { Service, type RSClient } from 'choreo-rehearsal';
import { ask, choreographyOf, isAlive, relay } from './relays';

const LONG = 300_000;

/** A function's service that counts its copies. A start does not finish until `gate` does. */
function counted(): { service: Service; copies: number; gate: () => Promise<unknown> } {
  const start = async (): Promise<() => void> => {
    await state.gate();
    state.copies++;
    return () => void state.copies--;
  };
  const state = {
    service: new Service({ name: 'shop', start }),
    copies: 0,
    gate: (): Promise<unknown> => Promise.resolve(),
  };
  return state;
}

test('nothing starts a process after the run has stopped', async () => {
  const run = await choreographyOf(['shop'], [relay('shop')]).enact();
  const shop = run.service('shop');
  const overtaken = Promise.allSettled([shop.restart(), run.scale('shop', 2)]);

  await run.stop();

  expect((await overtaken).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await expect(run.reset()).rejects.toThrow('The run has stopped.');
  await expect(shop.restart()).rejects.toThrow('The run has stopped.');
  await expect(run.scale('shop', 2)).rejects.toThrow('The run has stopped.');
  expect(shop.isRunning).toBe(false);
});

test('two restarts at once leave one copy of a function', async () => {
  const shop = counted();
  await using run = await choreographyOf(['shop'], [shop.service]).enact();

  await Promise.all([run.service('shop').restart(), run.service('shop').restart()]);

  expect(shop.copies).toBe(1);
});

test('a stop waits for a function that is starting, and ends it', async () => {
  const shop = counted();
  const run = await choreographyOf(['shop'], [shop.service]).enact();
  let stopping: Promise<void> | undefined;
  shop.gate = () => {
    stopping = run.stop();
    return new Promise((resolve) => setImmediate(resolve));
  };

  await expect(run.service('shop').restart()).rejects.toThrow('The run has stopped.');
  await stopping;

  expect(shop.copies).toBe(0);
});

test('a function that never stops is named, and the rest is still closed', async () => {
  const stuck = new Service({ name: 'shop', start: () => () => new Promise(() => {}), readyTimeout: 200 });
  const run = await choreographyOf(['shop'], [stuck]).enact();
  const url = run.url('shop');

  await expect(run.stop()).rejects.toThrow('The service "shop" did not stop within 200 ms');
  await expect(fetch(url)).rejects.toThrow();
});

test('resets that overlap take turns', async () => {
  const setUp = [{ call: 'shop', operation: 'GET /count' }];
  await using run = await choreographyOf(['shop'], [relay('shop')], { setUp }).enact();
  await run.service('shop').kill();

  await Promise.all([run.reset(), run.reset()]);

  expect(await ask(run, 'shop', '/count')).toMatchObject({ count: 2 });
});

test('a service that dies while others are still starting fails the start at once', async () => {
  const dying = 'console.log("up"); console.log("database lost"); setTimeout(() => process.exit(2), 300)';
  const services = [
    new Service({ name: 'shop', command: [process.execPath, '-e', dying] }),
    relay('bank', { ready: { output: 'never' }, readyTimeout: LONG }),
    new Service({ name: 'depot', start: () => () => {}, ready: 'port', readyTimeout: LONG }),
  ];

  await expect(choreographyOf(['shop', 'bank', 'depot'], services).enact()).rejects.toThrow(
    /"shop" exited with code 2, unasked[^]*database lost/,
  );
});

test('a scaled service is killed whole, and its first node gets the set-up calls again', async () => {
  const setUp = [1, 2, 3, 4].map(() => ({ call: 'shop', operation: 'GET /count' }));
  await using run = await choreographyOf(['shop'], [relay('shop')], { setUp }).enact();
  const shop = run.service('shop');
  const pidsOfNodes = async (): Promise<number[]> => {
    const pids = new Set<number>();
    for (let tries = 0; tries < 50 && pids.size < 2; tries++) pids.add((await ask(run, 'shop', '/env')).pid);
    return [...pids];
  };
  await run.scale('shop', 2);
  const before = await pidsOfNodes();

  await shop.kill();
  expect(before.map(isAlive)).toEqual([false, false]);
  expect((await run.client<RSClient>('shop').get('/env')).status).toBeGreaterThan(500);
  await run.reset();

  expect(await (await fetch(`${shop.origin}/count`)).json()).toMatchObject({ count: 5 });
  expect(await pidsOfNodes()).toHaveLength(2);
});
