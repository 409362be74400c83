import type { ModelChecked } from '@rehearsal/conformance';
import { citedBy, Message } from '@rehearsal/core';
import type { RelationChecked } from '@rehearsal/metamorphic';
import type { RuleChecked } from '@rehearsal/rules';
import type { StepFinished } from '@rehearsal/scalability';
import { ofKind, type Observation } from '../observation';
import type { Causes } from './causes';
import { identityOf } from './merge-sightings';

const MOST_FINDINGS = 50;
const WORST_FIRST = ['violated', 'deviates', 'degrades', 'incomplete', 'pending', 'inconclusive', 'vacuous'];

export type Check = ModelChecked | RuleChecked | RelationChecked | StepFinished;

/** The checks that the report shows. */
export interface Checks {
  readonly shown: readonly Check[];
  /** Those of them that made the test fail. */
  readonly blamed: ReadonlySet<Check>;
}

function isCheck(observation: Observation): observation is Check {
  return ['model', 'rule', 'relation', 'scalability'].includes(observation.kind);
}

export function isSound(check: Check): boolean {
  return check.kind === 'model' ? check.result.passed : !WORST_FIRST.includes(check.result.verdict);
}

export function isBroken(check: Check): boolean {
  return check.kind === 'model'
    ? !check.result.passed
    : ['violated', 'degrades'].includes(check.result.verdict);
}

/** What a source that failed by itself was answered with, or what an execution threw. */
export function evidenceOf({ result: { counterexample } }: RelationChecked): Message[] {
  const { source, followUp, error } = counterexample ?? {};
  return source === followUp && source?.output instanceof Message ? [source.output] : citedBy(error);
}

function blamedOf(
  checks: readonly Check[],
  { quoted, cited }: Causes,
  observations: readonly Observation[],
): Check[] {
  const matchers = ofKind(observations, 'matcher').filter((matcher) => quoted.has(matcher));
  const spokenOf = new Set([...cited, ...matchers.flatMap(({ blamed }) => blamed)]);
  // The check of a role words its generated tests anew, but speaks of the same messages.
  const named = checks.filter(
    (check) =>
      quoted.has(check) || (check.kind === 'relation' && evidenceOf(check).some((one) => spokenOf.has(one))),
  );
  // One that passed fails a test only under `.not`. Beside others it is merely listed.
  return named.every(isSound) ? named : named.filter((check) => !isSound(check));
}

function subjectOf(check: Check): object {
  if (check.kind === 'relation') return check;
  return check.kind === 'model' ? check.model : check.kind === 'rule' ? check.rule : check.exploration;
}

/** Traces that were written by hand have the same times. */
function keyOf(message: Message): string {
  return [identityOf(message), message.conversation, message.from, message.to, message.operation].join();
}

/** A wait or a closing assertion checks again and again, so an earlier check counts only for a deviation of its own. */
function withNews(checks: readonly Check[], blamed: ReadonlySet<Check>): Check[] {
  const told = new Map<object, Set<string>>();
  const latest = checks.toReversed();
  return [
    ...latest.filter((check) => blamed.has(check)),
    ...latest.filter((check) => !blamed.has(check)),
  ].filter((check) => {
    const conversations = check.kind === 'model' ? check.result.conversations : [];
    const deviations = conversations.flatMap(({ deviation }) => (deviation ? keyOf(deviation.message) : []));
    const known = told.get(subjectOf(check));
    told.set(subjectOf(check), new Set([...(known ?? []), ...deviations]));
    return blamed.has(check) || !known || deviations.some((one) => !known.has(one));
  });
}

/** @param causes Undefined for a stored trace, where there is no test and whatever is broken is the failure. */
export function checksOf(observations: readonly Observation[], causes: Causes | undefined): Checks {
  const all = observations.filter(isCheck);
  const blamed = new Set(causes ? blamedOf(all, causes, observations) : all.filter(isBroken));
  const kept = new Set(withNews(all, blamed));
  const rankOf = (check: Check): number =>
    blamed.has(check) ? -1 : isSound(check) ? WORST_FIRST.length : WORST_FIRST.indexOf(check.result.verdict);
  const ranked = all.filter((check) => kept.has(check)).sort((one, other) => rankOf(one) - rankOf(other));
  const kinds = [...new Set(ranked.map(({ kind }) => kind))];
  const shown = kinds.flatMap((kind) =>
    ranked.filter((check) => check.kind === kind).slice(0, MOST_FINDINGS),
  );
  return { shown, blamed };
}
