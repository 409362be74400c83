import type { Model } from 'choreo-rehearsal';
import fc from 'fast-check';
import { blocks, drawBlock, runsOfBlock } from './support/block-models';
import { drawn, flows, judge, nodes } from './support/bpmn';
import { alterations, LONGEST, ROUTES, toTrace, verdictBy, wordsOf, type Runs } from './support/enumeration';
import { drawGraph, graphs, runsOfGraph } from './support/graph-models';

const settings = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) };
const picks = fc.array(fc.nat(), { minLength: 3, maxLength: 3 });

function compare(model: Model, runs: Runs, chosen: readonly number[], tally: Map<string, number>): void {
  const words = wordsOf(runs);
  for (const pick of chosen) {
    for (const word of alterations(words[pick % words.length] ?? [], [...Object.keys(ROUTES), 0, 1, 2])) {
      const [actual, expected] = [judge(model, toTrace(word)), verdictBy(runs, word)];
      if (actual !== expected)
        throw new Error(`For ${word.join()}, the model says "${actual}", not "${expected}".`);
      const verdict = expected.replace(/ .*/, '');
      tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
    }
  }
}

function expectEveryVerdict(tally: ReadonlyMap<string, number>): void {
  for (const verdict of ['conforms', 'incomplete', 'deviates'])
    expect(tally.get(verdict)).toBeGreaterThan(50);
}

test('on nested blocks, verdicts agree with an enumeration of the runs', async () => {
  const tally = new Map<string, number>();
  const agreement = fc.asyncProperty(blocks, picks, async (block, chosen) => {
    const model = await drawn(
      nodes('startEvent', 'start'),
      nodes('endEvent', 'end'),
      drawBlock(block),
      flows('start ni, no end'),
    );
    const runs = runsOfBlock(block);
    compare(model, runs, chosen, tally);

    const sample = model.sample({ seed: chosen[0] });
    const word = sample.messages.map(({ answers, operation }) =>
      answers ? answers.id - 1 : (operation ?? ''),
    );
    if (word.length <= LONGEST) expect(verdictBy(runs, word)).toBe('conforms');
  });
  await fc.assert(agreement, settings);
  expectEveryVerdict(tally);
});

test('on unstructured graphs, verdicts agree with an enumeration of the runs', async () => {
  const tally = new Map<string, number>();
  const agreement = fc.asyncProperty(graphs, picks, async (graph, chosen) => {
    const runs = runsOfGraph(graph);
    fc.pre(runs !== undefined);
    compare(await drawn(drawGraph(graph)), runs, chosen, tally);
  });
  await fc.assert(agreement, settings);
  expectEveryVerdict(tally);
});
