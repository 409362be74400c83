import { fitTemplate, withUpperCaseMethod } from '@rehearsal/core';
import { suggest } from '@rehearsal/support';
import { labelsOf } from './compiling/compiled-rule';
import { patternsOf, requestsIn, type RulePattern } from './definition/label';
import type { Rule } from './rule';

/** The traffic that no contract lists. */
export interface Unlisted {
  readonly hasEvents?: boolean;
  /** Calls to a service without a contract, whose operations have names such as `GET /health`. */
  readonly hasPlainHttp?: boolean;
}

function canBeEvent({ kind, status, answers, stream }: RulePattern): boolean {
  if (stream !== undefined) return false;
  return typeof kind === 'string' ? kind === 'event' : status === undefined && answers === undefined;
}

function operationsOf(pattern: RulePattern, hasEvents: boolean): string[] {
  if (hasEvents && canBeEvent(pattern)) return [];
  const { operation } = pattern;
  return [
    ...(typeof operation === 'string' ? [operation] : []),
    ...requestsIn(pattern).flatMap(([, request]) => operationsOf(request, false)),
  ];
}

/** Refuses a rule that names an operation which is not among the known ones, and cannot be unlisted traffic. */
export function checkRuleOperations(
  rule: Rule,
  known: readonly string[],
  { hasEvents = false, hasPlainHttp }: Unlisted = {},
): void {
  const isKnown = (name: string): boolean => known.some((one) => fitTemplate(one, withUpperCaseMethod(name)));
  for (const { source, site } of labelsOf(rule.compiled)) {
    const unknown = patternsOf(source)
      .flatMap((pattern) => operationsOf(pattern, hasEvents))
      .find((operation) => !isKnown(operation) && !(hasPlainHttp && /^[A-Z]+ \//.test(operation)));
    if (unknown !== undefined)
      throw site.error(`no contract has an operation "${unknown}". ${suggest(unknown, known)}`);
  }
}
