import fc from 'fast-check';
import { randomSchemas } from './random-schema';
import { useSchemas } from './schema-rig';

const load = useSchemas();
const seeds = Array.from({ length: Number(process.env.SCHEMAS ?? 60) }, (_, index) => index + 1);

test.each(seeds)('decoding gives back what was encoded, for random schema %i', async (seed) => {
  const subject = await load(randomSchemas(seed));
  const { operation } = subject;
  const roundTrip = fc.asyncProperty(operation.arbitrary('request'), async (value) => {
    const { reply } = await subject.echo(value);
    expect(reply.violations).toEqual([]);
    expect(reply.body?.value).toEqual(value);
  });
  await fc.assert(roundTrip, { seed, numRuns: 8, examples: [[operation.sample('request', { seed })]] });
});
