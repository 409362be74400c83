import {
  decidingMessages,
  vouchForAbsence,
  type MessagePattern,
  type Problem,
  type Trace,
} from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Rule } from '../rule';
import { forbiddenBy } from '../rule-names';
import { problemOf, type RuleResult } from '../rule-result';
import { awaitVerdicts, checkWaitOptions, type RuleWaitOptions } from './await-verdict';
import { judgeTrace } from './judge-trace';

const POLL = 5;

export function isViolated(rule: Rule, trace: Trace): boolean {
  return judgeTrace(rule.compiled, trace).verdict === 'violated';
}

/** How the first of the rules that the trace violates is violated. */
export function violationOf(rules: readonly Rule[], trace: Trace): Problem | undefined {
  const result = rules.find((rule) => isViolated(rule, trace))?.judge(trace);
  return result && problemOf(result);
}

function forbiddenByAll(rules: readonly Rule[]): MessagePattern[] {
  return rules.flatMap(({ compiled }) => forbiddenBy(compiled));
}

/** Whether a message in flight may yet bring about what the rules forbid. */
export function isUndecided(trace: Trace, rules: readonly Rule[]): boolean {
  return decidingMessages(trace, forbiddenByAll(rules)).length > 0;
}

/** The results once nothing in flight can break the rules, and none is pending; or when the time is up. */
export async function awaitDecision(
  rules: readonly Rule[],
  trace: Trace,
  options: RuleWaitOptions,
): Promise<RuleResult[]> {
  const deadline = clock.now() + checkWaitOptions('Waiting for a rule', options);
  const isOpen = (): boolean =>
    !trace.closed && isUndecided(trace, rules) && !rules.some((rule) => isViolated(rule, trace));
  const awaitLanding = async (): Promise<void> => {
    for (let started = clock.now(); started < deadline && isOpen(); started = clock.now()) {
      if (trace.feed.interruption) throw trace.feed.interruption;
      // Resting for as long as the check took leaves a busy trace's actors their share of the processor.
      await clock.sleep(POLL + clock.now() - started);
    }
  };
  for (;;) {
    await awaitLanding();
    const results = await awaitVerdicts(rules, trace, {
      ...options,
      timeout: Math.max(0, deadline - clock.now()),
    });
    if (clock.now() >= deadline || !isOpen()) return results;
  }
}

/** For rules that are about to pass: what they forbid must not be on its way, nor come just after the test. */
export function vouchForRules(trace: Trace, rules: readonly Rule[]): void {
  vouchForAbsence(trace, forbiddenByAll(rules), (later) => violationOf(rules, later));
}
