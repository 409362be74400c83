import type { Trace } from '@rehearsal/core';
import { termsOf } from '@rehearsal/exchange';
import { checkRuleOperations, loadRules, type Rule } from '@rehearsal/rules';
import type { Flags, FlagValues } from '../command';
import { contractFrom, IMPORT_PATH_FLAG } from './contract-flags';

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
    help: 'Refuse a rule that names an operation or a field which none of these has',
  },
  ...IMPORT_PATH_FLAG,
  'allow-vacuous': { type: 'boolean', help: 'Pass a rule whose "when" never matched' },
} as const satisfies Flags;

/** A stored trace does not say whose contract is which, but its calls show it. */
function rolesServing(operations: readonly string[], { messages }: Trace, otherwise: string): string[] {
  const calls = messages.filter(
    ({ kind, operation = '' }) => kind === 'request' && operations.includes(operation),
  );
  return calls.length === 0 ? [otherwise] : [...new Set(calls.map(({ to }) => to ?? otherwise))];
}

export async function rulesFrom(flags: FlagValues<typeof RULE_FLAGS>, trace: Trace): Promise<Rule[]> {
  const rules: Rule[] = [];
  for (const file of flags.rules ?? []) rules.push(...(await loadRules(file)));
  if (flags.contract === undefined) return rules;

  const contracts = await Promise.all(
    flags.contract.map((source) => contractFrom(source, { 'import-path': flags['import-path'] ?? [] })),
  );
  const known = contracts.flatMap((contract) => {
    const terms = termsOf(contract, true);
    const names = terms.operations.flatMap(({ names }) => names);
    // The rules' fields are then checked as on a live trace.
    for (const role of rolesServing(names, trace, contract.name))
      trace.vocabulary.addCallee({ role, terms: () => terms }, contract.source);
    return names;
  });
  const hasEvents = trace.messages.some(({ kind, isOfProcedure }) => kind === 'event' && !isOfProcedure);
  for (const rule of rules) checkRuleOperations(rule, known, { hasEvents });
  return rules;
}
