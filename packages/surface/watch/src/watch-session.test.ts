import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { clock } from '@rehearsal/support';
import { Territory } from './territory';
import { WatchSession } from './watch-session';

let root: string;
let session: WatchSession;
let onRerun: (changed: string[]) => void;
let saves = 0;

function write(name: string, text = String(++saves)): void {
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  writeFileSync(path.join(root, name), text);
}

/** The files for which a rerun is asked after a run that does this. A save after its end makes sure that one is. */
async function rerunAfter(run: () => void): Promise<string[]> {
  const [last, changed] = [path.join(root, `last-${++saves}.py`), new Set<string>()];
  const asked = new Promise<void>((resolve) => {
    onRerun = (files) => {
      for (const file of files) changed.add(file);
      if (changed.delete(last)) resolve();
    };
  });
  session.runBegan();
  // A file's time may lag by a tick of the kernel's.
  await clock.sleep(25);
  run();
  await clock.sleep(25);
  session.runEnded();
  await clock.sleep(25);
  writeFileSync(last, '');
  await asked;
  return [...changed].map((file) => path.relative(root, file));
}

beforeEach(() => {
  root = realpathSync(mkdtempSync(path.join(tmpdir(), 'watch-session-')));
  for (const name of ['shop.py', 'state.json', 'state.yaml', 'api.json']) write(name);
  session = new WatchSession(new Territory(root), { rerun: (changed) => onRerun(changed) });
});

afterEach(() => {
  session.close();
  rmSync(root, { recursive: true });
  jest.restoreAllMocks();
});

test('what is saved during a run reruns it, and what a service writes does not', async () => {
  const changed = await rerunAfter(() => {
    for (const name of ['shop.py', 'state.json', 'shop.log', 'orders/1.yaml', '.rehearsal/a.js']) write(name);
    write('api.json', '{ "openapi": "3.1.0" }');
  });

  expect(changed.sort()).toEqual(['api.json', 'shop.py']);
});

test('code that each run generates again reruns it once', async () => {
  expect(await rerunAfter(() => write('shop.py', 'same'))).toEqual(['shop.py']);
  expect(await rerunAfter(() => write('shop.py', 'same'))).toEqual([]);
});

test('a file that changes in every run is given up on, with a word', async () => {
  const stderr = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  const counts: number[] = [];
  while (counts.length < 7) counts.push((await rerunAfter(() => write('state.yaml'))).length);

  expect(counts).toEqual([1, 1, 1, 1, 1, 0, 0]);
  expect(stderr.mock.calls).toEqual([[expect.stringContaining('state.yaml changes in every run')]]);
});
