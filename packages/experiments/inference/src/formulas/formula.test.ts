import { SeededRandom } from '@rehearsal/support';
import type { LabelledPair } from '../pairs/pair';
import { Breeder } from '../search/breeder';
import { Judge, SIZE_LIMIT } from '../search/judge';
import { Problem } from '../search/problem';
import { collectTerms } from './collect-terms';
import { COMPARISONS } from './comparison';
import { parseFormula } from './parse-formula';

const random = new SeededRandom(1);
const small = (): number => random.integer(-3, 3);
// More than a block of each label, and small numbers, for ties and divisions by zero.
const pairs = Array.from({ length: 601 }, (): LabelledPair => ({
  source: { input: { 'a "b"': small() }, output: { y: small() } },
  followUp: { input: { 'a "b"': small() }, output: { y: small() } },
  correct: random.chance(0.5),
}));

describe.each(COMPARISONS)('random trees under %s', (comparison) => {
  const problem = new Problem(pairs, 'y', comparison);
  const breeder = new Breeder(random, problem.features);
  const trees = Array.from({ length: 40 }, () => breeder.randomTree(4)).filter(
    ({ size }) => size <= SIZE_LIMIT,
  );

  test('the columns give the verdicts that the printed formula gives, pair by pair', () => {
    const judge = new Judge(problem);
    for (const tree of trees) {
      const printed = parseFormula(problem.formulaOf(tree).toString());

      expect(judge.assess(tree)).toMatchObject({
        falsePositives: problem.correct.filter((pair) => !printed.holds(pair)).length,
        falseNegatives: problem.incorrect.filter((pair) => printed.holds(pair)).length,
      });
    }
  });

  test('collecting terms keeps the value, and adds no node', () => {
    for (const tree of trees) {
      const collected = collectTerms(tree);
      const values = [0.37, -1.9, 4.3];
      const [before, after] = [tree, collected].map((one) => one.valueFor((index) => values[index] ?? NaN));

      expect(collected.size).toBeLessThanOrEqual(tree.size);
      if (Number.isFinite(before)) expect(after).toBeCloseTo(before ?? NaN, 4);
    }
  });
});
