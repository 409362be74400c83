import { Redactor } from '@rehearsal/core';
import { checkOptionNames, UsageError } from '@rehearsal/support';
import { compileLabel } from './compiling/compile-label';
import { DefinitionSite } from './definition/definition-site';
import type { Label } from './definition/label';
import { inScope, SCOPE_KEYS, type RuleScope } from './definition/scope';
import { sketchLabel } from './explaining/format-label';
import { rule, type Rule } from './rule';

export interface ShorthandOptions extends RuleScope {
  /** Default: a sentence made from the labels. */
  readonly name?: string | undefined;
}

export interface SequenceOptions extends ShorthandOptions {
  /** No message between the two has this label. */
  readonly without?: Label | undefined;
  /** At most this many milliseconds lie between the two. */
  readonly within?: number | undefined;
}

const SEQUENCE_KEYS = ['without', 'within'];

/** Checks the options, and returns the rule's name. Each `_` in `sentence` stands for a label. */
function nameFor(
  owner: string,
  sentence: string,
  labels: Label[],
  options: SequenceOptions,
  extraKeys: string[] = [],
): string {
  if (typeof options !== 'object' || options === null)
    throw new UsageError(`The options of ${owner} are an object, such as { name: "..." }.`);
  checkOptionNames(owner, options, ['name', ...SCOPE_KEYS, ...extraKeys]);
  if (options.name !== undefined) return options.name;
  const sketch = (label: Label): string =>
    sketchLabel(compileLabel(label, new DefinitionSite(`${owner}()`)).source, new Redactor());
  const subjects = labels.map(sketch);
  const clauses = (['after', 'until', 'before', 'between', 'without'] as const).flatMap((key) => {
    const given = options[key];
    return given === undefined ? [] : [`${key} ${[given].flat().map(sketch).join(' and ')}`];
  });
  const bound = options.within === undefined ? [] : [`within ${options.within} ms`];
  return [sentence.replaceAll('_', () => subjects.shift() ?? ''), ...clauses, ...bound].join(' ');
}

/** No message has the label. */
export function never(label: Label, options: ShorthandOptions = {}): Rule {
  const name = nameFor('never', 'never _', [label], options);
  return rule({ name, when: inScope(name, options).when({ forbidden: label }), require: [] });
}

/** Some message has the label. */
export function eventually(label: Label, options: ShorthandOptions = {}): Rule {
  const name = nameFor('eventually', 'eventually _', [label], options);
  const scope = inScope(name, options);
  return rule({ name, when: scope.when({}), require: [scope.require({ expected: label })] });
}

/** No two messages have the label; if it has variables, no two with the same values. */
export function atMostOnce(label: Label, options: ShorthandOptions = {}): Rule {
  const name = nameFor('atMostOnce', '_ at most once', [label], options);
  const when = inScope(name, options).when({ first: label, second: label }, [
    { from: 'first', to: 'second' },
  ]);
  return rule({ name, when, require: [] });
}

function step(
  from: string,
  to: string,
  { without, within }: SequenceOptions,
): [{ from: string; to: string }] {
  return [{ from, to, ...(without !== undefined && { without }), ...(within !== undefined && { within }) }];
}

/** `earlier` precedes `later`: each `later` has an `earlier` before it. */
export function precedes(earlier: Label, later: Label, options: SequenceOptions = {}): Rule {
  const name = nameFor('precedes', '_ precedes _', [earlier, later], options, SEQUENCE_KEYS);
  const scope = inScope(name, options);
  return rule({
    name,
    when: scope.when({ later }),
    require: [scope.require({ earlier }, step('earlier', 'later', options))],
  });
}

/** `response` responds to `trigger`: each `trigger` has a `response` after it. */
export function respondsTo(response: Label, trigger: Label, options: SequenceOptions = {}): Rule {
  const name = nameFor('respondsTo', '_ responds to _', [response, trigger], options, SEQUENCE_KEYS);
  const scope = inScope(name, options);
  return rule({
    name,
    when: scope.when({ trigger }),
    require: [scope.require({ response }, step('trigger', 'response', options))],
  });
}
