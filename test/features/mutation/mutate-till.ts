import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { interrupted, ROOT, type Ended } from '../cli/rehearsal';

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-mutation-'));
const CONFIG = {
  rootDir: ROOT,
  roots: ['test/features/mutation/fixtures'],
  testMatch: ['**/till.test.js'],
  transform: {},
  testTimeout: 60_000,
};

export const RESULT_FILE = path.join(folder, 'result.json');

afterAll(() => rmSync(folder, { recursive: true }));

/** Runs `rehearsal mutate` with this configuration of jest's. A test may ask to be stopped, by writing the file in CUE. */
export function mutateWith(config: object, env: object, ...words: string[]): Promise<Ended> {
  const jestWords = [...(words.includes('--') ? [] : ['--']), '--config', JSON.stringify(config)];
  const cue = path.join(folder, randomUUID());
  return interrupted(cue, ['mutate', '--out', RESULT_FILE, ...words, ...jestWords], { ...env, CUE: cue });
}

/** Runs it on fixtures/till.test.js, which behaves as `variant` says. */
export function mutateTill(variant: string, ...words: string[]): Promise<Ended> {
  return mutateWith(CONFIG, { CASE: variant, CACHE: path.join(folder, randomUUID()) }, ...words);
}
