import { channel } from 'node:diagnostics_channel';
import { afterAll, beforeAll, beforeEach, expect } from '@jest/globals';
import type { Observation, SpoolSettings } from '@rehearsal/report';
import { SETTINGS_VARIABLE } from './reporting/settings-variable';
import { TestObserver } from './reporting/test-observer';

// The reporter has jest run this before each test file.

const HOOK_TIMEOUT = 10 * 60_000;

const settings = process.env[SETTINGS_VARIABLE];
if (settings !== undefined) {
  const observer = new TestObserver(JSON.parse(settings) as SpoolSettings, () => expect.getState());
  // By its name, since importing it would load core into tests that do not use it.
  const observations = channel('choreo-rehearsal');
  const hear = (observation: unknown): void => observer.hear(observation as Observation);
  beforeAll(() => observations.subscribe(hear));
  beforeEach(() => observer.beginTest(), HOOK_TIMEOUT);
  afterAll(() => {
    observations.unsubscribe(hear);
    return observer.endFile();
  }, HOOK_TIMEOUT);
}
