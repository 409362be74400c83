import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { performance } from 'node:perf_hooks';
import { clock, tryJson } from '@rehearsal/support';
import { isSource, listFiles, statsOf, Territory, textOf } from '@rehearsal/watch';

const FOLDER = path.resolve('.rehearsal/watch');
const TEST_FILE = /[.\-_]test\.[cm]?[jt]sx?$/;

/** Node needs a moment to begin watching what it is told of. */
const HANDOVER = 150;
const MOST_ECHOES = 2;

/** What a test file's last run leaves for the next, since each is a new process. */
interface Memo {
  /** The process that watches, and when it first ran this file. */
  readonly session: number;
  readonly since: number;
  /** The files that changed during the run. */
  readonly touched: readonly string[];
  /** Those of them that the run itself must have written. */
  readonly outputs: readonly string[];
  /** How many runs in a row were caused by a change during the one before. */
  readonly echoes: number;
}

function readMemo(file: string): Memo {
  const stored = tryJson(textOf(file)) as Memo | undefined;
  return stored?.session === process.ppid
    ? stored
    : { session: process.ppid, since: performance.timeOrigin, touched: [], outputs: [], echoes: 0 };
}

function nextMemo(last: Memo, files: readonly string[]): Memo {
  const touched = files.filter((file) => (statsOf(file)?.ctimeMs ?? 0) >= performance.timeOrigin);
  const before = new Set(last.touched);
  const outputs = touched.filter((file) => before.has(file) || !isSource(file));
  return { ...last, touched, outputs, echoes: outputs.length < touched.length ? last.echoes + 1 : 0 };
}

/**
 * On Linux, Node watches a path once, and loses it when an editor saves by replacing the file.
 * So such a file gets one more spelling, with its time of birth written in slashes and dots. That must seem to lie
 * outside the current folder, all of which Node 22 takes for watched.
 */
function spellingsOf(file: string, since: number): string[] {
  const { birthtimeMs = 0, ctimeMs = 0 } = statsOf(file) ?? {};
  const age = Math.floor((birthtimeMs || ctimeMs) - since);
  if (process.platform !== 'linux' || age < 0) return [file];
  const steps = age.toString(2).replace(/./g, (bit) => (bit === '1' ? '/.' : '/'));
  return [file, `/proc/self/root${steps}${file}`];
}

async function report(send: (message: object) => void): Promise<void> {
  const name = createHash('sha1').update(String(process.argv[1])).digest('hex');
  const [memoFile, bell] = [path.join(FOLDER, `${name}.json`), path.join(FOLDER, name)];
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(bell)) writeFileSync(bell, '');

  const { folders, skips } = new Territory(process.cwd());
  const files = folders
    .flatMap((folder) => (statsOf(folder)?.isFile() ? [folder] : [...listFiles(folder, skips)]))
    .filter((file) => !TEST_FILE.test(file));
  const memo = nextMemo(readMemo(memoFile), files);
  writeFileSync(memoFile, JSON.stringify(memo));

  // What one test file's services write must not rerun another, which would then rerun the first.
  const written = new Set(readdirSync(FOLDER).flatMap((other) => readMemo(path.join(FOLDER, other)).outputs));
  // Node 24 heeds a second spelling even during a run, so none is given to what the run may have written.
  const touched = new Set(memo.touched);
  const inputs = files
    .filter((file) => !written.has(file))
    .flatMap((file) => (touched.has(file) ? [file] : spellingsOf(file, memo.since)));
  send({ 'watch:require': [bell, ...inputs] });
  if (memo.echoes === 0 || memo.echoes > MOST_ECHOES) return;
  // Somebody may have saved during this run, when Node was not looking.
  await clock.sleep(HANDOVER);
  writeFileSync(bell, String(clock.now()));
}

/**
 * Under `node --test --watch`, has Node rerun this test file when a file changes that its services may read.
 * Node is told once the tests are over, so that what they write does not restart them.
 */
export function reportInputs(): void {
  const send = process.send?.bind(process);
  if (process.env.WATCH_REPORT_DEPENDENCIES && send) process.once('beforeExit', () => void report(send));
}
