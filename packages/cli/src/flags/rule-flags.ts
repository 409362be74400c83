import type { Trace } from '@rehearsal/core';
import type { Rule } from '@rehearsal/rules';
import type { Flags, FlagValues } from '../command';
import { contractFrom } from './contract-flags';

export const RULE_FLAGS = {
  rules: {
    type: 'string',
    multiple: true,
    value: 'FILE',
    help: 'A file of rules that the trace must satisfy',
  },
  contract: {
    type: 'string',
    multiple: true,
    value: 'CONTRACT',
    help: 'Refuse a rule that names an operation which none of these has',
  },
  'allow-vacuous': { type: 'boolean', help: 'Pass a rule whose "when" never matched' },
} as const satisfies Flags;

export async function rulesFrom(flags: FlagValues<typeof RULE_FLAGS>, trace: Trace): Promise<Rule[]> {
  const { checkRuleOperations, loadRules } = await import('@rehearsal/rules');
  const rules: Rule[] = [];
  for (const file of flags.rules ?? []) rules.push(...(await loadRules(file)));
  if (flags.contract === undefined) return rules;

  const contracts = await Promise.all(flags.contract.map((source) => contractFrom(source, {})));
  const known = contracts.flatMap(({ operations }) => operations.map(({ name }) => name));
  const hasEvents = trace.messages.some(({ kind }) => kind === 'event');
  for (const rule of rules) checkRuleOperations(rule, known, { hasEvents });
  return rules;
}
