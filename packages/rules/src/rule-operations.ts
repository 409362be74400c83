import { suggest } from '@rehearsal/core';
import { labelsOf } from './compiling/compiled-rule';
import type { DefinitionSite } from './definition/definition-site';
import { patternsOf, type Label, type RulePattern } from './definition/label';
import type { Rule } from './rule';

function operationsOfPattern({ operation, answers }: RulePattern): string[] {
  return [
    ...(typeof operation === 'string' ? [operation] : []),
    ...(answers ? operationsOfPattern(answers) : []),
  ];
}

export function operationsOfLabel(label: Label): string[] {
  return patternsOf(label).flatMap(operationsOfPattern);
}

export function operationsOf(rule: Rule): { operation: string; site: DefinitionSite }[] {
  return labelsOf(rule.compiled).flatMap(({ source, site }) =>
    operationsOfLabel(source).map((operation) => ({ operation, site })),
  );
}

/** Refuses a rule that names an operation, or an event's topic, which is not among the known ones. */
export function checkRuleOperations(rule: Rule, known: Iterable<string>): void {
  const names = [...known];
  for (const { operation, site } of operationsOf(rule)) {
    if (!names.includes(operation))
      throw site.error(`no contract has an operation "${operation}". ${suggest(operation, names)}`);
  }
}
