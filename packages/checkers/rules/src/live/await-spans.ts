import type { Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import type { Rule } from '../rule';
import type { RuleResult } from '../rule-result';
import { checkWaitOptions, isDecisive, type RuleWaitOptions } from './await-verdict';

/** While spans arrive, any verdict may change, even a violation. So rules are judged only when they have settled. */
export async function awaitSpans(
  rules: readonly Rule[],
  trace: Trace,
  options: RuleWaitOptions,
): Promise<RuleResult[]> {
  const deadline = clock.now() + checkWaitOptions('Waiting for a rule', options);
  for (;;) {
    await trace.settled();
    const results = rules.map((rule) => rule.check(trace));
    const verdicts = results.map(({ verdict }) => verdict);
    if (isDecisive(verdicts, options) || clock.now() >= deadline) return results;
  }
}
