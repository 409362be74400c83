import { DEFAULT_WAIT, untilTrace, type Trace } from '@rehearsal/core';
import { checkDuration, checkOptionNames, clock } from '@rehearsal/support';
import type { RuleVerdict } from '../matching/judge';
import type { Rule } from '../rule';
import type { RuleResult } from '../rule-result';
import { judgeTrace } from './judge-trace';

/** How often a time bound is looked at while no message comes. */
export const DEADLINE_POLL = 25;

export interface RuleWaitOptions {
  /** Accepts a rule whose antecedent never matched. Default: false. */
  readonly allowVacuous?: boolean | undefined;
  /** How long to wait on a live trace while the verdict proves nothing. Default: 3,000 ms. */
  readonly timeout?: number | undefined;
}

export function isAcceptable(verdict: RuleVerdict, { allowVacuous }: RuleWaitOptions): boolean {
  return verdict === 'satisfied' || (verdict === 'vacuous' && allowVacuous === true);
}

/** Returns the timeout. */
export function checkWaitOptions(owner: string, options: RuleWaitOptions): number {
  checkOptionNames(owner, options, ['allowVacuous', 'timeout']);
  return checkDuration('timeout', options.timeout ?? DEFAULT_WAIT);
}

/** Whether there is nothing left to wait for. */
export function isDecisive(verdicts: readonly RuleVerdict[], options: RuleWaitOptions): boolean {
  return verdicts.includes('violated') || verdicts.every((verdict) => isAcceptable(verdict, options));
}

/** The results once one is violated, or all are acceptable, or the time is up. */
export async function awaitVerdicts(
  rules: readonly Rule[],
  trace: Trace,
  options: RuleWaitOptions = {},
): Promise<RuleResult[]> {
  const deadline = clock.now() + checkWaitOptions('Waiting for a rule', options);
  while (!trace.closed && clock.now() < deadline) {
    const started = clock.now();
    const verdicts = rules.map((rule) => judgeTrace(rule.compiled, trace).verdict);
    if (isDecisive(verdicts, options)) break;
    const { revision } = trace.feed;
    // Resting for as long as the check took leaves a busy trace's actors their share of the processor.
    const cost = clock.now() - started;
    await clock.sleep(cost);
    const hasChanged = (): boolean => trace.feed.revision !== revision;
    await untilTrace(trace, DEADLINE_POLL + cost, hasChanged);
  }
  return rules.map((rule) => rule.check(trace));
}

/** Why the results are not acceptable, or nothing if they are. Beside a violation, an open verdict says nothing. */
export function describeFailures(
  results: readonly RuleResult[],
  trace: Trace,
  options: RuleWaitOptions,
): string | undefined {
  const violated = results.filter(({ verdict }) => verdict === 'violated');
  const failed =
    violated.length > 0 && !trace.closed
      ? violated
      : results.filter(({ verdict }) => !isAcceptable(verdict, options));
  const waited = trace.closed ? undefined : (options.timeout ?? DEFAULT_WAIT);
  return failed.map((result) => describeFailure(result, waited)).join('\n\n') || undefined;
}

/** Why a result is not acceptable, with the remedy. `waited` is the timeout, if the trace was live. */
function describeFailure({ verdict, message }: RuleResult, waited?: number): string {
  const wait =
    waited === undefined || verdict === 'violated' ? [] : [`Waited ${waited} ms; the option is "timeout".`];
  const remedy = verdict === 'vacuous' ? ['If that is as it should be, pass { allowVacuous: true }.'] : [];
  return [message, [...wait, ...remedy].join(' ')].join('\n\n').trimEnd();
}
