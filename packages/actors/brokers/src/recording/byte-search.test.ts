import fc from 'fast-check';
import { searchFor } from './byte-search';

test('a word is found where indexOf finds it', () => {
  const text = (minLength: number, maxLength: number): fc.Arbitrary<string> =>
    fc.string({ unit: fc.constantFrom('"', 'a', 'é'), minLength, maxLength, size: 'max' });
  fc.assert(
    fc.property(text(1, 6), fc.oneof(text(0, 12), text(0, 600)), (word, payload) => {
      expect(searchFor(word)(Buffer.from(payload))).toBe(Buffer.from(payload).indexOf(word));
    }),
    { seed: 1, numRuns: 300 },
  );
});
