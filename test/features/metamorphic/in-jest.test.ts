import path from 'node:path';
import { runJest } from '../../support/run-jest';

test('toHold fails a test that does not await it, and a counterexample or a remedy comes before jest times out', async () => {
  expect(await runJest(path.join(__dirname, 'fixtures/timing'))).toMatchObject([
    { status: 'failed', failure: expect.stringContaining('Is an await missing?') },
    {
      status: 'failed',
      failure: expect.stringContaining("Shrinking stopped early: the test's time ran out."),
    },
    {
      status: 'failed',
      failure: expect.stringContaining('before there was a verdict. Give it a longer timeout'),
    },
  ]);
});
