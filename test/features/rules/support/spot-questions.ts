import { SeededRandom } from '@rehearsal/support';
import { analyseRules, eventually, rule, Trace, type Label, type Rule } from 'choreo-rehearsal';
import { automatonOf } from './automaton-of';
import type { Step } from './brute-force';
import { atom, parseRule } from './notation';
import { PAIRS } from './pairs';
import { ATOMS } from './random-rules';
import { atomsOf, spotAutomaton, stepsOver } from './spot-automaton';

export interface Effort {
  /** Every trace is tried up to the greatest length of which there are at most this many. */
  readonly short: number;
  readonly long: number;
}

function tracesFor(formula: string, { short, long }: Effort): Step[][] {
  const steps = stepsOver(atomsOf(formula));
  const traces: Step[][] = [];
  for (let level: Step[][] = [[]]; level.length * steps.length <= short; traces.push(...level)) {
    level = level.flatMap((trace) => steps.map((step) => [...trace, step]));
  }
  const random = new SeededRandom(formula.length);
  for (let made = 0; made < long; made++) {
    // Drawn from a few sorts of message, or nearly every long trace would break the rule.
    const few = [steps[0] as Step, ...random.shuffle(steps).slice(0, random.integer(1, 4))];
    traces.push(Array.from({ length: random.integer(8, 40) }, () => random.pick(few)));
  }
  return traces;
}

/** The traces on which the matcher or the automaton of a pair differs from Spot's automaton. */
export function comparePair(
  pair: (typeof PAIRS)[number],
  hoa: string,
  effort: Effort,
): { differences: Step[][]; accepted: number; tried: number } {
  const [name, text, formula] = pair;
  const made = rule(parseRule(name, text));
  const [distance, spot] = [automatonOf(made.definition), spotAutomaton(hoa)];
  const traces = tracesFor(formula, effort);
  let accepted = 0;
  const differences = traces.filter((trace) => {
    const { accepts } = trace.reduce(spot, { state: 0, accepts: false });
    accepted += Number(accepts);
    return (
      accepts !== (made.check(Trace.from(trace)).verdict !== 'violated') ||
      accepts !== (distance(trace) === 0)
    );
  });
  return { differences: differences.slice(0, 3), accepted, tried: traces.length };
}

function randomLabel(random: SeededRandom): [Label, string] {
  const [one = '', other = ''] = random.shuffle(ATOMS);
  return random.pick<[Label, string]>([
    [atom(one), one],
    [atom(one), one],
    [{ not: atom(one) }, `(!${one})`],
    [{ anyOf: [atom(one), atom(other)] }, `(${one} | ${other})`],
    [{ allOf: [atom(one), { not: atom(other) }] }, `(${one} & !${other})`],
  ]);
}

/** Some of the pairs, each with random labels in place of its propositions, and the formula of them all. */
function randomSet(random: SeededRandom, size: number): { rules: Rule[]; formula: string } {
  const made = Array.from({ length: size }, (_, place) => {
    const [name, text, formula] = random.pick(PAIRS);
    const labels = new Map([...'pqrst'].map((letter) => [letter, randomLabel(random)]));
    return {
      rule: rule(parseRule(`${place + 1}. ${name}`, text, (letter) => labels.get(letter)?.[0] as Label)),
      formula: `(${formula.replace(/[pqrst]/g, (letter) => labels.get(letter)?.[1] as string)})`,
    };
  });
  return { rules: made.map((one) => one.rule), formula: made.map((one) => one.formula).join(' & ') };
}

/** A question whose answer follows from Spot's automaton of `formula`. */
export interface Question {
  readonly kind: 'satisfiable' | 'refines' | 'controllable';
  readonly formula: string;
  readonly ours: () => boolean;
}

/** LTLf has no empty trace, so every set rules it out. */
export function randomQuestions(seed: number): Question[] {
  const random = new SeededRandom(seed);
  const goal = randomLabel(random);
  const withGoal = ({ rules, formula }: ReturnType<typeof randomSet>): ReturnType<typeof randomSet> => ({
    rules: [...rules, eventually(goal[0])],
    formula: `${formula} & F ${goal[1]}`,
  });
  const [large, small] = [
    withGoal(randomSet(random, random.integer(2, 7))),
    withGoal(randomSet(random, random.integer(1, 3))),
  ];
  const other = randomSet(random, 1);
  return [
    {
      kind: 'satisfiable',
      formula: large.formula,
      ours: () => analyseRules(large.rules).satisfiable().holds,
    },
    {
      kind: 'refines',
      formula: `${small.formula} & !${other.formula}`,
      ours: () => analyseRules(small.rules).refines(other.rules).holds,
    },
    {
      kind: 'controllable',
      formula: small.formula,
      ours: () => analyseRules(small.rules).controllable({ environment: atom('a') }).holds,
    },
  ];
}

/** How many seeds the stored answers cover. */
export const STORED_SEEDS = 80;

export interface StoredAnswers {
  readonly spot: string;
  /** By formula. */
  readonly automata: Readonly<Record<string, string>>;
  /** By kind and formula. */
  readonly answers: Readonly<Record<string, boolean>>;
}

export function keyOf({ kind, formula }: Question): string {
  return `${kind}: ${formula}`;
}
