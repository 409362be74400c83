import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { interrupted, ROOT, type Ended } from '../cli/rehearsal';

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-mutation-'));
const CONFIG = JSON.stringify({
  rootDir: ROOT,
  roots: ['test/features/mutation/fixtures'],
  transform: {},
  testTimeout: 60_000,
});

export const RESULT_FILE = path.join(folder, 'result.json');

afterAll(() => rmSync(folder, { recursive: true }));

/** Runs `rehearsal mutate` on fixtures/till.test.js, which behaves as `variant` says and may ask to be stopped. */
export function mutateTill(variant: string, ...words: string[]): Promise<Ended> {
  const jestWords = [...(words.includes('--') ? [] : ['--']), '--config', CONFIG];
  const cue = path.join(folder, randomUUID());
  return interrupted(cue, ['mutate', '--out', RESULT_FILE, ...words, ...jestWords], {
    CUE: cue,
    CASE: variant,
    CACHE: path.join(folder, randomUUID()),
  });
}
