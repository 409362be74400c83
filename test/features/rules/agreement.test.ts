import { SeededRandom } from '@rehearsal/support';
import { rule, Trace } from 'choreo-rehearsal';
import { automatonOf } from './support/automaton-of';
import { bruteForce, type Step } from './support/brute-force';
import { monitorSteps } from './support/monitor-steps';
import { parseRule } from './support/notation';
import { PAIRS } from './support/pairs';
import { RandomRules } from './support/random-rules';
import { atomsOf, stepsOver } from './support/spot-automaton';

const RULES = Number(process.env.RANDOM_RULES ?? 150);

function prefixesOf(steps: readonly Step[]): Step[][] {
  return steps.map((_, place) => steps.slice(0, place + 1));
}

test.each([
  ['propositional rules', false],
  ['rules with variables, guards and time bounds', true],
])(
  'the matcher, the monitor, the automaton and brute force agree on random %s',
  (_, hasData) => {
    const seen = new Set<string>();
    for (let seed = 0; seed < RULES; seed++) {
      const maker = new RandomRules(new SeededRandom(seed), hasData);
      const made = maker.rule();
      const distance = hasData ? undefined : automatonOf(made.definition);
      for (const length of [0, 3, 6, 6]) {
        const steps = maker.trace(length);
        const { failedAt, verdicts } = monitorSteps(made, steps);
        const truths = prefixesOf(steps).map((prefix) => bruteForce(made.definition, prefix));
        const truth = bruteForce(made.definition, steps);
        const isFinal = (place: number): boolean => failedAt !== undefined && place + 1 >= failedAt;
        const problems = [
          made.check(Trace.from(steps)).verdict !== truth && 'the matcher differs',
          distance && distance(steps) > 0 !== (truth === 'violated') && 'the automaton differs',
          distance &&
            failedAt !== undefined &&
            distance(steps.slice(0, failedAt)) < Infinity &&
            'the monitor failed too soon',
          truths.some(
            (one, place) =>
              verdicts[place] !== (isFinal(place) ? 'violated' : one.replace('violated', 'pending')),
          ) && 'the live verdicts differ',
          truths.some((one, place) => isFinal(place) && one !== 'violated') &&
            'a final violation was put right',
        ].filter(Boolean);
        if (problems.length > 0)
          throw new Error(`Seed ${seed}: ${problems.join(', ')}.\n${JSON.stringify({ rule: made, steps })}`);
        for (const verdict of verdicts) seen.add(verdict);
      }
    }
    expect([...seen].sort()).toEqual(['pending', 'satisfied', 'vacuous', 'violated']);
  },
  600_000,
);

test.each(PAIRS)(
  'the monitor of %s fails at the very message that makes a violation final',
  (name, text, formula) => {
    const made = rule(parseRule(name, text));
    const distance = automatonOf(made.definition);
    const [random, all] = [new SeededRandom(1), stepsOver(atomsOf(formula))];
    const traces = Array.from({ length: 15 }, () => Array.from({ length: 8 }, () => random.pick(all)));
    const finalAt = (steps: Step[]): number | undefined =>
      prefixesOf(steps).find((prefix) => distance(prefix) === Infinity)?.length;
    expect(traces.map((steps) => monitorSteps(made, steps).failedAt)).toEqual(traces.map(finalAt));
  },
);
