import { Redactor } from '@rehearsal/core';
import { asResult, formatValue, indent, plural } from '@rehearsal/support';
import type { Counterexample, RelationResult, RelationVerdict } from '../relation-result';
import type { Failure } from '../running/judge-case';
import type { Plan } from '../running/plan';
import type { Tally } from '../running/tally';
import { testerOf } from '../running/tester-of';
import { findParting } from './find-parting';
import { withGrounds } from './grounds';
import { sideBySide } from './side-by-side';

const MOST_SET_ASIDE = 3;

export interface Circumstances {
  /** Undefined for a recorded trace, which has nothing to replay. */
  readonly replay?: { readonly seed: number; readonly runs: number | undefined };
  readonly executions: number;
  readonly redactor?: Redactor;
}

function counterexampleOf({ definition: { observe }, form }: Plan, failure: Failure): Counterexample {
  const { source, followUp, followUps, reason, thrown } = failure;
  const parting =
    failure.parting ??
    (form === 'before-and-after' ? undefined : findParting(source, followUp, testerOf(observe)));
  const counterexample = {
    source,
    followUp,
    followUps,
    // It may quote a plain expect, which prints real values.
    reason: new Redactor().joining(source.trace.redactor).joining(followUp.trace.redactor).text(reason),
    parting: parting && { source: parting.source, followUp: parting.followUp },
    ...thrown,
  };
  return withGrounds(counterexample, {
    ...failure.grounds,
    tester: testerOf(observe),
    isStateOnly: form === 'before-and-after',
  });
}

function explainViolation(
  plan: Plan,
  tally: Tally,
  counterexample: Counterexample,
  { replay }: Circumstances,
): string[] {
  const { followUp, followUps, reason } = counterexample;
  const shrunk = tally.shrinks > 0 ? `, shrunk ${plural(tally.shrinks, 'time')}` : '';
  const cut = tally.shrinkingCut === undefined ? '' : ` Shrinking stopped early: ${tally.shrinkingCut}.`;
  const which =
    followUps.length > 1
      ? `follow-up ${followUps.indexOf(followUp) + 1} of ${followUps.length}`
      : 'follow-up';
  return [
    `"${plan.definition.name}" is violated (case ${tally.cases}${shrunk}).${cut}`,
    reason,
    sideBySide(counterexample, plan.form === 'before-and-after' ? ['before', 'after'] : ['source', which]),
    ...(replay ? [`Replay it with ${formatValue(replay)}.`] : []),
  ];
}

function explainOtherwise(
  { definition: { name } }: Plan,
  { held, cases, skipped, unproven, unfinished }: Tally,
): string[] {
  if (unfinished !== undefined) return [`"${name}" has no verdict. ${unfinished}`];
  const reasons = [...skipped].map(([reason, count]) => `  ${plural(count, 'case')}: ${reason}`);
  if (held === 0)
    return [[`"${name}" proved nothing${cases === 0 ? ': it had no input.' : ':'}`, ...reasons].join('\n')];
  if (unproven.length > 0)
    return [
      `A part of "${name}" proved nothing in ${plural(cases, 'case')}:\n${indent(unproven.join('\n'))}`,
    ];
  return [
    [`"${name}" holds in ${plural(held, 'case')}.${reasons.length > 0 ? ' Skipped:' : ''}`, ...reasons].join(
      '\n',
    ),
  ];
}

/** Undefined if nothing was. */
function explainSetAside(
  setAside: RelationResult['setAside'],
  redactor = new Redactor(),
): string | undefined {
  if (setAside.length === 0) return undefined;
  const lines = setAside
    .slice(0, MOST_SET_ASIDE)
    .map(({ input, reason }) => `${formatValue(redactor.value(input))}\n${indent(redactor.text(reason))}`);
  if (setAside.length > MOST_SET_ASIDE) lines.push(`and ${setAside.length - MOST_SET_ASIDE} more`);
  return `Set aside, since the version known to be good fails them too:\n${indent(lines.join('\n'))}`;
}

function verdictOf({ unfinished, failure, held, unproven }: Tally): RelationVerdict {
  if (unfinished !== undefined) return 'inconclusive';
  return failure ? 'violated' : held > 0 && unproven.length === 0 ? 'holds' : 'vacuous';
}

export function toResult(plan: Plan, tally: Tally, circumstances: Circumstances): RelationResult {
  const { failure, cases, held, shrinks, setAside } = tally;
  const counterexample = failure && counterexampleOf(plan, failure);
  const paragraphs = counterexample
    ? explainViolation(plan, tally, counterexample, circumstances)
    : explainOtherwise(plan, tally);
  const aside = explainSetAside(setAside, circumstances.redactor);
  const facts = {
    relation: plan.definition.name,
    verdict: verdictOf(tally),
    message: [...paragraphs, ...(aside === undefined ? [] : [aside])].join('\n\n'),
    seed: circumstances.replay?.seed ?? 1,
    ...{
      cases,
      held,
      skipped: Object.fromEntries(tally.skipped),
      setAside,
      executions: circumstances.executions,
      shrinks,
    },
    ...(counterexample && { counterexample }),
  };
  return asResult(facts, 'holds');
}
