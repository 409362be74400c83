import path from 'node:path';
import { runJest } from '../../support/run-jest';

test('a stream that is opened before the tests is judged by each in turn', async () => {
  const tests = await runJest(path.join(__dirname, 'fixtures/streams'), '--runInBand');

  expect(tests.map(({ failure }) => failure)).toEqual([
    '',
    '',
    '',
    expect.stringMatching(
      /An assertion with which the test ended[^]*Timeline:[^]*#1 feed -> .* frame "tick" of an earlier stream/,
    ),
    expect.stringContaining('"nothing is free" is violated'),
  ]);
}, 120_000);
