import { vouchForAbsence, type Trace } from '@rehearsal/core';
import type { Rule } from '../rule';
import { forbiddenBy } from '../rule-names';
import { judgeTrace } from './judge-trace';

export function isViolated(rule: Rule, trace: Trace): boolean {
  return judgeTrace(rule.compiled, trace).verdict === 'violated';
}

/** How the first of the rules that the trace violates is violated. */
export function violationOf(rules: readonly Rule[], trace: Trace): string | undefined {
  return rules.find((rule) => isViolated(rule, trace))?.judge(trace).message;
}

/** For rules that are about to pass: what they forbid must not be on its way, nor come just after the test. */
export function vouchForRules(trace: Trace, rules: readonly Rule[]): void {
  const forbidden = rules.flatMap(({ compiled }) => forbiddenBy(compiled));
  vouchForAbsence(trace, forbidden, (later) => violationOf(rules, later));
}
