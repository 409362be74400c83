import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Choreography } from 'choreo-rehearsal';
import { compare } from './support/compare';

const FOLDER = 'examples/future-market';
const PROGRAMS = ['registry', 'shipper', 'customer', 'supermarket', 'supermarket', 'supermarket'];

async function alone(): Promise<number> {
  const start = performance.now();
  const env = { ...process.env, PORT: '0', SHOP: 'north' };
  const children = PROGRAMS.map((name) => spawn('node', [`dist/${name}.js`], { cwd: FOLDER, env }));
  await Promise.all(children.map(({ stdout }) => once(stdout, 'data')));
  const time = performance.now() - start;
  await Promise.all(children.map((child) => (child.kill(), once(child, 'exit'))));
  return time;
}

async function enacted(setUp: boolean): Promise<number> {
  const start = performance.now();
  const run = await (await Choreography.load(`${FOLDER}/future-market.yaml`)).enact({ setUp });
  const time = performance.now() - start;
  await run.stop();
  return time;
}

void compare(
  'Milliseconds until the six processes of Future Market are ready',
  { alone, enacted: () => enacted(false), 'with set-up calls': () => enacted(true) },
  [
    ['enacted', 'alone', 1.5],
    ['with set-up calls', 'alone', 1.5],
  ],
);
