import { Trace } from '@rehearsal/core';
import type { RuleDefinition } from 'choreo-rehearsal';
import { Translation } from '../../../../packages/checkers/rules/src/analysis/translation';
import { StateBound } from '../../../../packages/checkers/rules/src/automata/state-bound';
import { compileRule } from '../../../../packages/checkers/rules/src/compiling/compile-rule';
import type { Step } from './brute-force';

/** The automaton is not public, so this one comes from the source. It gives the fewest messages still needed. */
export function automatonOf(definition: RuleDefinition): (trace: readonly Step[]) => number {
  const rule = compileRule(definition);
  const translation = new Translation([rule], new StateBound(100_000));
  const automaton = translation.automatonOf(rule);
  const letters = new Map<object, number>();
  const letterOf = ({ body }: Step): number => {
    if (!letters.has(body))
      letters.set(body, translation.alphabet.letterOf(Trace.from([{ body }]).messages[0] as never) as number);
    return letters.get(body) as number;
  };
  return (trace) => automaton.distance(automaton.after(trace.map(letterOf)));
}
