import type { InferenceOptions, InferredRelation, LabelledPair } from 'choreo-rehearsal';
import fc from 'fast-check';

interface Case {
  readonly wait: number;
  readonly lifts: number;
  readonly moreLifts: number;
  readonly calls: number;
}

export interface Planted {
  readonly operator: InferenceOptions['operator'];
  readonly bound: (one: Case) => number;
}

export const PLANTED = {
  'a tolerance': { operator: '<=', bound: ({ wait }) => wait + 7 },
  'a line': { operator: '>=', bound: ({ wait, calls }) => 2 * wait - calls },
  'a ratio': { operator: '<=', bound: ({ wait, lifts, moreLifts }) => (wait * lifts) / moreLifts },
  'a difference': { operator: '<=', bound: ({ wait, lifts, moreLifts }) => wait - 3 * (moreLifts - lifts) },
  'a ceiling': { operator: '<=', bound: ({ wait, calls }) => Math.min(wait, 2 * calls) + 4 },
  'odd factors': { operator: '<=', bound: ({ wait, calls }) => 0.8 * wait + 1.5 * calls + 12 },
  'an equation': { operator: '==', bound: ({ wait, lifts, calls }) => wait + lifts * calls },
} satisfies Record<string, Planted>;

/**
 * Every other pair is correct. Correct outputs lie up to 3 inside an inequality's bound, and incorrect ones from 1 to 9
 * outside it. Four fields have nothing to do with the output.
 */
export function plantedPairs({ operator, bound }: Planted, count: number, seed: number): LabelledPair[] {
  const fraction = fc.noBias(fc.nat(999_999)).map((number) => number / 1e6);
  const rows = fc.sample(fc.array(fraction, { minLength: 9, maxLength: 9 }), { seed, numRuns: count });
  return rows.map((row, index) => {
    const draw = (least: number, most: number): number => least + (row.pop() ?? 0) * (most - least);
    const [wait, lifts, calls] = [draw(10, 100), Math.floor(draw(1, 6)), Math.floor(draw(5, 50))];
    const moreLifts = lifts + Math.floor(draw(1, 4));
    const correct = index % 2 === 0;
    const excess = correct ? (operator === '==' ? 0 : draw(-3, 0)) : draw(1, 9);
    const next = bound({ wait, lifts, moreLifts, calls }) + (operator.startsWith('>') ? -excess : excess);
    return {
      source: {
        input: { lifts, calls, floors: draw(2, 30), hour: draw(0, 24) },
        output: { wait, heat: draw(0, 50) },
      },
      followUp: { input: { lifts: moreLifts, calls, hour: draw(0, 24) }, output: { wait: next } },
      correct,
    };
  });
}

/** On 2,000 fresh pairs: false alarms on at most 1% of the correct ones, and at most 5% of the incorrect ones missed. */
export function isRecovered(found: InferredRelation, planted: Planted): boolean {
  if (found.verdict === 'none') return false;
  const wrong = plantedPairs(planted, 2000, 987_654).filter((pair) => found.holds(pair) !== pair.correct);
  const falseAlarms = wrong.filter(({ correct }) => correct).length;
  return falseAlarms <= 10 && wrong.length - falseAlarms <= 50;
}
