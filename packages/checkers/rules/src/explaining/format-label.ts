import { formatPattern, Redactor } from '@rehearsal/core';
import { formatValue } from '@rehearsal/support';
import type { BoundValue, Values } from '../compiling/bound-value';
import type { Label } from '../definition/label';
import { isStoredRegExp, isVariable, mapLeaves } from '../definition/pattern-leaves';

/** Stands for a variable that has no value yet: it matches whatever is there, and prints as `?name`. */
class Unknown {
  constructor(readonly name: string) {}

  asymmetricMatch(actual: unknown): boolean {
    return actual !== undefined;
  }

  toAsymmetricMatcher(): string {
    return `?${this.name}`;
  }
}

export function printableValue({ value, path }: BoundValue, redactor: Redactor): unknown {
  return redactor.value(value, path);
}

/** A generated name quotes the rule's patterns, and was made before any trace had said what to hide. */
export function printableName({ name }: { readonly name: string }, { paths }: Redactor): string {
  return paths.length === 0 ? name : new Redactor(paths).data(name);
}

export function formatValues(values: Iterable<BoundValue>, redactor: Redactor): string {
  return [...values]
    .map((bound) => `${bound.variable} = ${formatValue(printableValue(bound, redactor))}`)
    .join(', ');
}

/** The pattern with the known values put in. A secret stays a variable, as it could land in a field that is shown. */
export function fillPattern<Pattern>(pattern: Pattern, redactor: Redactor, values?: Values): Pattern {
  return mapLeaves(pattern, (leaf) => {
    if (isStoredRegExp(leaf)) return new RegExp(leaf.$regex, leaf.$flags);
    if (!isVariable(leaf)) return leaf;
    const bound = values?.get(leaf.$bind);
    return bound === undefined || redactor.hides(bound.path)
      ? new Unknown(leaf.$bind)
      : printableValue(bound, redactor);
  }) as Pattern;
}

/** Joins the texts of a label's patterns with "and", "or" and "not". */
export function wordLabel(label: Label, wordPattern: (pattern: object) => string, isNested = false): string {
  if (label === true) return 'any message';
  if ('not' in label) return `not ${wordLabel(label.not, wordPattern, true)}`;
  if (!('anyOf' in label) && !('allOf' in label)) return wordPattern(label);
  const [parts, word] = 'anyOf' in label ? [label.anyOf, ' or '] : [label.allOf, ' and '];
  const text = parts.map((part) => wordLabel(part, wordPattern, true)).join(word);
  return isNested && parts.length > 1 ? `(${text})` : text;
}

/** A label as it was written, for an error message. */
export function formatLabel(label: Label, redactor: Redactor, values?: Values): string {
  return wordLabel(label, (pattern) => formatPattern(fillPattern(pattern, redactor, values), redactor));
}

/** A label in few words, for a picture or a default name: `pay(orderId: ?order) to bank`. */
export function sketchLabel(label: Label, redactor: Redactor): string {
  return wordLabel(label, (pattern) => {
    const fields = redactor.value(fillPattern(pattern, redactor)) as Record<string, unknown>;
    const { execution, from, to, operation, kind, body, ...others } = fields;
    const word = (value: unknown): string =>
      typeof value === 'string' ? value : value === undefined ? '' : formatValue(value);
    const inner = (value: unknown): string => formatValue(value, 400).replace(/^\{ (.*) \}$/s, '$1');
    const parts = [
      execution === undefined ? '' : `[${word(execution)}]`,
      from === undefined || to === undefined ? '' : `${word(from)} -> ${word(to)}`,
      `${word(operation)}${body === undefined ? '' : `(${inner(body)})`}`,
      word(kind),
      from !== undefined && to === undefined ? `from ${word(from)}` : '',
      from === undefined && to !== undefined ? `to ${word(to)}` : '',
      Object.keys(others).length === 0 ? '' : formatValue(others, 400),
    ];
    return parts.filter((part) => part !== '').join(' ') || 'any request or event';
  });
}
