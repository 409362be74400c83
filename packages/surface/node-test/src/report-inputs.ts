import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { performance } from 'node:perf_hooks';
import { clock, tryJson } from '@rehearsal/support';
import { isCode, isSource, listFiles, statsOf, Territory, textOf } from '@rehearsal/watch';

const FOLDER = path.resolve('.rehearsal/watch');
const TEST_FILE = /[.\-_]test\.[cm]?[jt]sx?$/;

/** Node needs a moment to begin watching what it is told of. */
const HANDOVER = 150;
const MOST_ECHOES = 2;

/** What a test file's last run leaves for the next, since each is a new process. */
interface Memo {
  /** The files that changed during it. */
  readonly touched: readonly string[];
  /** Those that changed during the run before as well. */
  readonly outputs: readonly string[];
  /** How many runs in a row were caused by a change during the one before. */
  readonly echoes: number;
}

function readMemo(file: string): Memo {
  return { touched: [], outputs: [], echoes: 0, ...(tryJson(textOf(file)) as Partial<Memo> | undefined) };
}

/**
 * On Linux, Node watches a path once, and loses it when an editor saves by replacing the file.
 * So each such file is given a spelling of its own, with its time of birth written in slashes and dots.
 */
function spellingOf(file: string): string {
  if (process.platform !== 'linux') return file;
  const { birthtimeMs = 0, ctimeMs = 0 } = statsOf(file) ?? {};
  const bits = (Math.floor(birthtimeMs || ctimeMs) % 2 ** 24).toString(2);
  return `${path.dirname(file)}${bits.replace(/./g, (bit) => (bit === '1' ? '/.' : '/'))}/${path.basename(file)}`;
}

async function report(send: (message: object) => void): Promise<void> {
  const { folders, skips } = new Territory(process.cwd());
  const files = folders
    .flatMap((folder) => (statsOf(folder)?.isFile() ? [folder] : [...listFiles(folder, skips)]))
    .filter((file) => !(isCode(file) && TEST_FILE.test(file)));
  const touched = files.filter((file) => (statsOf(file)?.ctimeMs ?? 0) >= performance.timeOrigin);

  mkdirSync(FOLDER, { recursive: true });
  const own = path.join(
    FOLDER,
    createHash('sha1')
      .update(process.argv[1] ?? '')
      .digest('hex'),
  );
  const last = readMemo(own);
  const before = new Set(last.touched);
  const outputs = touched.filter((file) => before.has(file) || !isSource(file));
  const isOutput = new Set(outputs);
  const echoes = touched.some((file) => !isOutput.has(file)) ? last.echoes + 1 : 0;
  const remember = (): void =>
    writeFileSync(own, JSON.stringify({ touched, outputs, echoes } satisfies Memo));
  remember();

  // What one test file's services write must not rerun another, which would then rerun the first.
  const written = new Set(readdirSync(FOLDER).flatMap((name) => readMemo(path.join(FOLDER, name)).outputs));
  send({ 'watch:require': [own, ...files.filter((file) => !written.has(file))].map(spellingOf) });
  if (echoes === 0 || echoes > MOST_ECHOES) return;
  // Somebody saved during this run, when Node was not looking.
  await clock.sleep(HANDOVER);
  remember();
}

/**
 * Under `node --test --watch`, has Node rerun this test file when a file changes that its services may read.
 * Node is told once the tests are over, so that what they write does not restart them.
 */
export function reportInputs(): void {
  const send = process.send?.bind(process);
  if (process.env.WATCH_REPORT_DEPENDENCIES && send) process.once('beforeExit', () => void report(send));
}
