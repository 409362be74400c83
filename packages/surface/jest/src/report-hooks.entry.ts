import { channel } from 'node:diagnostics_channel';
import { afterAll, beforeAll, beforeEach, expect } from '@jest/globals';
import type { Observation } from '@rehearsal/report';
import type * as Testing from '@rehearsal/testing';
import { currentAttempt } from './jest-attempts';

// The reporter has jest run this before each test file.

const HOOK_TIMEOUT = 10 * 60_000;

const env = { ...process.env };
// By its name, since importing it would load core into tests that do not use it.
const observations = channel('choreo-rehearsal');
let gatherer: Testing.Gatherer | undefined;

function hear(observation: unknown): void {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- late, for the same reason
  gatherer ??= (require('@rehearsal/testing') as typeof Testing).Gatherer.askedFor(env);
  gatherer?.hear(currentAttempt(expect.getState()), observation as Observation);
}

function handOverAllBut(current?: Testing.Attempt): void {
  for (const attempt of gatherer?.attempts ?? [])
    if (attempt !== current) gatherer?.handOver(expect.getState().testPath ?? '', attempt);
}

beforeAll(() => observations.subscribe(hear));
// Only now have all the hooks of the earlier tests run.
beforeEach(() => {
  const current = currentAttempt(expect.getState());
  if (!current?.isConcurrent) handOverAllBut(current);
}, HOOK_TIMEOUT);
afterAll(() => {
  observations.unsubscribe(hear);
  handOverAllBut();
  gatherer?.endFile(expect.getState().testPath ?? '');
}, HOOK_TIMEOUT);
