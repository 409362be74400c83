import { FileError } from 'choreo-rehearsal';
import { fuzz, type Case, type Reader } from './fuzz';
import { READER_NAMES, READERS } from './readers';

// `npm run test:stress` goes on from here, through thousands of seeds.
const CASES = 20;

test.each(READER_NAMES)('%s: spoilt samples bring out only our own errors', async (name) => {
  const { accepted, refused, escapes } = await fuzz(READERS[name], CASES);

  expect(escapes).toEqual([]);
  // Samples that were all accepted, or all refused at the door, would have tested little.
  expect(Math.min(accepted, refused)).toBeGreaterThan(0);
});

test.each<[string, Case['read']]>([
  ['thrown', () => Promise.reject(new Error('from a library'))],
  ['wrapped', () => Promise.reject(new FileError('part.map is not a function', { file: 'a.yaml' }))],
  ['recorded', () => Promise.resolve(["Cannot read properties of undefined (reading 'name')"])],
])('the fuzzer notices a foreign error that is %s', async (_how, read) => {
  const reader: Reader = {
    draw: () => ({ input: Buffer.alloc(0), read }),
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };

  expect((await fuzz(() => Promise.resolve(reader), 2)).escapes).toEqual([
    expect.stringMatching(/^seed 1: /),
  ]);
});
