import { relation, type SourceInputs, type Random } from '@rehearsal/metamorphic';

export interface DrawnCase {
  readonly input: unknown;
  /** For its transformation, unused so far. */
  readonly random: Random;
}

/** The cases that a relation with these inputs and this seed goes through, so that a written test meets them again. */
export async function drawCases(
  source: SourceInputs<unknown>,
  runs: number,
  seed: number,
): Promise<DrawnCase[]> {
  const cases: DrawnCase[] = [];
  await relation({
    name: 'inference',
    source,
    run: () => undefined,
    followUp: (input, _source, random) => void cases.push({ input, random }),
    expect: () => true,
  }).check({ runs, seed });
  return cases;
}
