import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Choreography } from 'choreo-rehearsal';
import { ask, choreographyOf, isAlive, RELAY, relay, type RelayState } from '../choreography/relays';
import { MAIN, projectWith } from './project';

const env = { CHILD: 1, npm_config_update_notifier: false };
const folder = projectWith({
  'relay.js': readFileSync(RELAY, 'utf8'),
  'package.json': JSON.stringify({ scripts: { start: 'node relay.js' } }),
  'system.json': JSON.stringify({
    version: 1,
    roles: { shop: {} },
    services: { shop: { command: 'npm start', path: '/', env } },
  }),
  // A launcher for each kind of system, as Maven has.
  ...(process.platform === 'win32'
    ? { 'bin/launch.cmd': '@node "%~dp0..\\relay.js" %*\r\n' }
    : { 'bin/launch': '#!/bin/sh\nnode "$(dirname "$0")/../relay.js" "$@"\n' }),
});
const descriptor = path.join(folder, 'system.json');

async function survivorsOf({ pid, child }: RelayState): Promise<number[]> {
  const deadline = Date.now() + 30_000;
  while ([pid, child].some(isAlive) && Date.now() < deadline) await sleep(50);
  return [pid, child].filter(isAlive);
}

test('a launcher is found on the PATH, and its arguments stay text', async () => {
  const words = ['two words', 'a&echo b', '%PATH%', '$HOME', '"quoted"', 'a|b>c^', 'C:\\end\\', '', '*'];
  const PATH = `${path.join(folder, 'bin')}${path.delimiter}\${env.PATH}`;
  await using run = await choreographyOf(
    ['shop'],
    [relay('shop', { command: ['launch', ...words], env: { PATH } })],
  ).enact();

  expect((await ask(run, 'shop', '/env')).argv).toEqual(words);
});

test.each([
  [['no-such-program'], 'there is no program "no-such-program"'],
  [[process.execPath, 'a\0b'], 'could not be started'],
])('%j cannot be started, and the error names its service', async (command, reason) => {
  await expect(choreographyOf(['shop'], [relay('shop', { command })]).enact()).rejects.toThrow(
    new RegExp(`^The service "shop" .*${reason}`),
  );
});

test('the children of npm start end with the run, and when npm dies', async () => {
  await using run = await (await Choreography.load(descriptor)).enact();
  const first = await ask(run, 'shop', '/env');
  expect([first.pid, first.child].filter(isAlive)).toHaveLength(2);
  process.kill(run.service('shop').pid!, 'SIGKILL');
  expect(await survivorsOf(first)).toEqual([]);

  while (!run.timeline().includes('died')) await sleep(50);
  await run.reset();
  const second = await ask(run, 'shop', '/env');
  await run.stop();
  expect(await survivorsOf(second)).toEqual([]);
});

test("the children of npm start end when the test's process is killed", async () => {
  const source = `require(process.argv[1]).Choreography.load(process.argv[2])
    .then((system) => system.enact()).then((run) => console.log(new URL(run.url('shop')).origin))`;
  const owner = spawn(process.execPath, ['-e', source, MAIN, descriptor]);
  let state: RelayState;
  try {
    const origin = String(await once(owner.stdout, 'data')).trim();
    state = (await (await fetch(`${origin}/env`)).json()) as RelayState;
    expect([state.pid, state.child].filter(isAlive)).toHaveLength(2);
  } finally {
    owner.kill('SIGKILL');
  }

  expect(await survivorsOf(state)).toEqual([]);
});
