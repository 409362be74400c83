import { isTest, leavesOf } from '../alphabet/proposition';
import { isTimed, labelsOf, scenariosOf, type CompiledRule } from '../compiling/compiled-rule';
import { patternsOf } from '../definition/label';

const SIMPLIFICATIONS: readonly [(rule: CompiledRule) => boolean, string][] = [
  [(rule) => scenariosOf(rule).some(({ guards }) => guards.length > 0), 'Guards were taken to be true'],
  [(rule) => scenariosOf(rule).some(isTimed), 'Time bounds were taken to be met'],
  [
    (rule) => labelsOf(rule).some(({ uses }) => uses.length > 0),
    'Each variable was taken to have one value throughout',
  ],
  [
    (rule) => labelsOf(rule).some(({ source }) => patternsOf(source).flatMap(leavesOf).some(isTest)),
    'Functions, matchers and regular expressions were tried on sample values only',
  ],
];

export function quoteNames(rules: readonly { readonly name: string }[]): string {
  return rules.map(({ name }) => `"${name}"`).join(', ');
}

/** What the automata leave out of these rules. */
export function caveatsOf(rules: readonly CompiledRule[]): string[] {
  return SIMPLIFICATIONS.flatMap(([applies, text]) => {
    const affected = [...new Set(rules)].filter(applies);
    return affected.length === 0 ? [] : [`${text}, in ${quoteNames(affected)}.`];
  });
}
