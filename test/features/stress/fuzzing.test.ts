import type { Findings } from '../fuzz/fuzz';
import { READER_NAMES } from '../fuzz/readers';
import { runCapped } from './support/run-capped';

/** In ms of CPU time, which a busy machine does not stretch. */
const PROMPTLY = 2000;

test.each(READER_NAMES)('%s: spoilt samples bring out only our own errors, promptly', async (name) => {
  const { escapes, slowest } = await runCapped<Findings>('fuzzing', name, 768);

  expect(escapes).toEqual([]);
  expect(slowest).toBeLessThan(PROMPTLY);
});
