import type { MessagePattern } from '@rehearsal/core';
import { isPlainObject } from '@rehearsal/support';

/** Stands for the value of a field. Every use of one name in a rule must see the same value. */
export interface RuleVariable {
  readonly $bind: string;
}

/** A regular expression, as plain data. */
export interface StoredRegExp {
  readonly $regex: string;
  readonly $flags?: string;
}

/** A message pattern that may hold variables. */
export type RulePattern = {
  readonly [Field in Exclude<keyof MessagePattern, 'answers' | 'stream'>]?:
    MessagePattern[Field] | RuleVariable | StoredRegExp;
} & {
  readonly answers?: RulePattern;
  readonly stream?: RulePattern | undefined;
  /** Binds the message's id, to tie a reply or a frame to its request: `answers: { id: bind('call') }`. */
  readonly id?: RuleVariable;
  /** In a rule that spans two executions, the one that the message belongs to. */
  readonly execution?: 'source' | 'followUp';
};

/** The fields that hold a pattern for a request. */
export const REQUEST_FIELDS = ['answers', 'stream'] as const;

export function isRequestField(field: unknown): boolean {
  return (REQUEST_FIELDS as readonly unknown[]).includes(field);
}

/** The patterns for requests that stand in a pattern, with their fields. */
export function requestsIn(pattern: RulePattern): [(typeof REQUEST_FIELDS)[number], RulePattern][] {
  return REQUEST_FIELDS.flatMap((field) => (isPlainObject(pattern[field]) ? [[field, pattern[field]]] : []));
}

/** What is true of a message. `true` is true of every message, replies too. */
export type Label =
  | RulePattern
  | true
  | { readonly anyOf: readonly Label[] }
  | { readonly allOf: readonly Label[] }
  | { readonly not: Label };

/** A variable, to stand in a pattern in place of a value. */
export function bind(name: string): RuleVariable {
  return { $bind: name };
}

/** True of a message when one of the labels is. */
export function anyOf(...labels: Label[]): Label {
  return { anyOf: labels };
}

/** True of a message when all of the labels are. */
export function allOf(...labels: Label[]): Label {
  return { allOf: labels };
}

/** True of every message, replies too, of which the label is false. */
export function not(label: Label): Label {
  return { not: label };
}

/** A copy of the label with each of its patterns replaced. */
export function mapPatterns(label: Label, change: (pattern: RulePattern) => RulePattern): Label {
  if (label === true) return label;
  if ('anyOf' in label) return { anyOf: label.anyOf.map((part) => mapPatterns(part, change)) };
  if ('allOf' in label) return { allOf: label.allOf.map((part) => mapPatterns(part, change)) };
  return 'not' in label ? { not: mapPatterns(label.not, change) } : change(label);
}

export function patternsOf(label: Label): RulePattern[] {
  if (label === true) return [];
  if ('anyOf' in label) return label.anyOf.flatMap(patternsOf);
  if ('allOf' in label) return label.allOf.flatMap(patternsOf);
  return 'not' in label ? patternsOf(label.not) : [label];
}
