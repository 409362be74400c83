import type { NamespaceScope } from '@rehearsal/xml';

/** The prefixes of a document that is being written. */
export interface Prefixes {
  readonly scope: NamespaceScope | undefined;
  /** `prefix:name`, declaring the prefix if need be. */
  qualify(namespace: string, name: string): string;
}

/** How one family of built-in types passes between text and plain values. */
export interface Primitive {
  /** Completes "expected ...". */
  readonly expected: string;
  /** Undefined if the text, whose white space is normalised already, is not of this type. */
  parse(text: string, scope: NamespaceScope | undefined): unknown;
  /** Undefined if the value is of the wrong kind. The text is checked afterwards, by `parse`. */
  print(value: unknown, prefixes: Prefixes): string | undefined;
  /** For ordered types. NaN when neither comes first. */
  compare?(left: unknown, right: unknown): number;
  /** One text for all equal values, where their plain values may differ. */
  canonical?(value: unknown): string;
  /** Texts that are likely to lie between two bounds, for the types whose bounds a shape cannot state. */
  between?(lower: string | undefined, upper: string | undefined): string[];
  /** Other ways to write the same value, for a pattern that demands one of them. */
  respell?(text: string): string[];
}
