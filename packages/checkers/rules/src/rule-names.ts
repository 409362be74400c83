import {
  refuseIfUncaught,
  refuseIfUnheard,
  refuseIfUnread,
  type MessagePattern,
  type Trace,
} from '@rehearsal/core';
import type { UsageError } from '@rehearsal/support';
import { corePattern } from './compiling/compile-pattern';
import { END, labelsOf, watchesTheEnd, type CompiledRule } from './compiling/compiled-rule';
import { patternsOf, type Label, type RulePattern } from './definition/label';
import { isStoredRegExp, isVariable, mapLeaves } from './definition/pattern-leaves';

const EVERY_MESSAGE: MessagePattern = { kind: () => true };

/** The pattern with a test for presence in place of each variable. */
function withoutVariables(pattern: RulePattern): MessagePattern {
  const plain = mapLeaves(pattern, (leaf) => {
    if (isStoredRegExp(leaf)) return new RegExp(leaf.$regex, leaf.$flags);
    return isVariable(leaf) ? (value: unknown) => value !== undefined : leaf;
  });
  return corePattern(plain as RulePattern);
}

/**
 * The error for a pattern of the rule that no message of the trace can match.
 * @param isEarly Whether the test is still to come.
 */
export function misnamedIn(rule: CompiledRule, trace: Trace, isEarly = false): UsageError | undefined {
  for (const { source, site } of labelsOf(rule)) {
    for (const pattern of patternsOf(source)) {
      const problem = trace.whyNever(withoutVariables(pattern), isEarly);
      if (problem !== undefined) return site.error(problem);
    }
  }
  return undefined;
}

/** Refuses a rule that reads bodies, on a trace that has none. */
export function checkRuleAnswerable(rule: CompiledRule, name: string, trace: Trace): void {
  for (const { source } of labelsOf(rule))
    for (const pattern of patternsOf(source))
      trace.checkAnswerable(pattern, `In the rule "${name}", a pattern`);
}

export function checkRuleNames(rule: CompiledRule, trace: Trace, isEarly = false): void {
  const error = misnamedIn(rule, trace, isEarly);
  if (error) throw error;
}

/** Patterns of which a message with the label matches at least one. */
function boundsOf(label: Label): MessagePattern[] {
  if (label === true || 'not' in label) return [EVERY_MESSAGE];
  if ('anyOf' in label) return label.anyOf.flatMap(boundsOf);
  if (!('allOf' in label)) return [withoutVariables(label)];
  return label.allOf.map(boundsOf).find((bounds) => !bounds.includes(EVERY_MESSAGE)) ?? [EVERY_MESSAGE];
}

/** The messages that the rule forbids or counts, of which one more could break it. */
export function forbiddenBy({ antecedent, consequents }: CompiledRule): MessagePattern[] {
  const bans = consequents.filter(watchesTheEnd).flatMap(({ edges }) => edges.flatMap((edge) => edge.bans));
  const last = antecedent.points.filter(
    ({ id }) => !antecedent.edges.some(({ from, to }) => from === id && to !== END),
  );
  return (consequents.length === 0 ? last : bans).flatMap(({ label }) => boundsOf(label.source));
}

/** Throws if a message that could not be read, or that spans tell too little of, may be one that the rule forbids. */
export function refuseUnreadBreach(rule: CompiledRule, trace: Trace): void {
  for (const pattern of forbiddenBy(rule)) {
    refuseIfUncaught(trace, pattern);
    refuseIfUnheard(trace, pattern);
    refuseIfUnread(trace.messages, pattern);
  }
}
