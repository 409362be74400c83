import type { Trace } from '@rehearsal/core';
import type { CompiledRule } from '../compiling/compiled-rule';
import { indexTrace } from '../matching/index-trace';
import { judge } from '../matching/judge';
import {
  answer,
  listNames,
  listTrace,
  type RefinementResult,
  type SatisfiabilityResult,
  type TriggerabilityResult,
} from './analysis-results';
import { quoteNames } from './caveats';
import { smallestClash } from './smallest-clash';
import type { Translation } from './translation';

function meets(rules: readonly CompiledRule[], trace: Trace): boolean {
  return rules.every((rule) => judge(rule, indexTrace(rule, trace)).verdict !== 'violated');
}

export function askSatisfiable(translation: Translation): SatisfiabilityResult {
  const { rules, bound } = translation;
  const word = translation.find(rules);
  if (word !== undefined) {
    const { trace, caveats } = translation.witness(word, (candidate) => meets(rules, candidate));
    const text = `The rules are satisfiable. This trace meets them all:\n${listTrace(trace)}`;
    return answer(true, text, caveats, { witness: trace });
  }
  const clash = smallestClash(rules, (subset) => !translation.find(subset), bound).map(({ name }) => name);
  const text = `The rules are not satisfiable. No trace meets all of these:\n${listNames(clash)}`;
  return answer(false, text, translation.caveats, { clash });
}

function askOneTriggerable(
  rule: CompiledRule,
  translation: Translation,
): { text: string; result: TriggerabilityResult['rules'][number] } {
  const { rules, bound } = translation;
  const trigger = translation.triggerOf(rule);
  const word = translation.find(rules, trigger);
  if (word !== undefined) {
    const proves = (candidate: Trace): boolean =>
      meets(rules, candidate) && !meets([{ ...rule, consequents: [] }], candidate);
    const { trace, caveats } = translation.witness(word, proves);
    const text = `"${rule.name}" is triggered by this trace, which meets all the rules:\n${listTrace(trace)}`;
    return { text, result: answer(true, text, caveats, { rule: rule.name, witness: trace }) };
  }
  const clash = smallestClash(rules, (subset) => !translation.find(subset, trigger), bound).map(
    ({ name }) => name,
  );
  const cause =
    clash.length === 0
      ? 'no trace matches its "when".'
      : `once its "when" matches, no trace meets all of these:\n${listNames(clash)}`;
  const text = `"${rule.name}" cannot be triggered: ${cause}`;
  return { text, result: answer(false, text, translation.caveats, { rule: rule.name, clash }) };
}

/** To trigger an anti-scenario is to break it, so those are not asked about. */
export function askTriggerable(translation: Translation): TriggerabilityResult {
  const answers = translation.rules
    .filter(({ consequents }) => consequents.length > 0)
    .map((rule) => askOneTriggerable(rule, translation));
  const rules = answers.map(({ result }) => result);
  const failures = answers.filter(({ result }) => !result.holds).map(({ text }) => text);
  const caveats = [...new Set([...translation.caveats, ...rules.flatMap((result) => result.caveats)])];
  const text =
    failures.join('\n\n') ||
    `Each rule that has a consequent can be triggered (${rules.length} of ${translation.rules.length}).`;
  return answer(failures.length === 0, text, caveats, { rules });
}

export function askRefines(
  stronger: readonly CompiledRule[],
  weaker: readonly CompiledRule[],
  translation: Translation,
): RefinementResult {
  for (const rule of weaker) {
    const word = translation.find(stronger, translation.automatonOf(rule).complement());
    if (word === undefined) continue;
    const { trace, caveats } = translation.witness(
      word,
      (candidate) => meets(stronger, candidate) && !meets([rule], candidate),
    );
    const text = `This is no refinement. A trace can meet ${quoteNames(stronger)} and break "${rule.name}":\n${listTrace(trace)}`;
    return answer(false, text, caveats, { counterexample: trace });
  }
  return answer(
    true,
    `Every trace that meets ${quoteNames(stronger)} meets ${quoteNames(weaker)}.`,
    translation.caveats,
    {},
  );
}
