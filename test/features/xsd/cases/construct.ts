import type { Schemas } from '../schema-text';

/** One construct of XML Schema, with messages written out in full. XML is the content of `order`. */
export interface Construct extends Schemas {
  readonly name: string;
  /** Each value is written as its XML, and read back from it. */
  readonly both: readonly (readonly [value: unknown, xml: string])[];
  /** Valid XML that we would have written in another way. */
  readonly read?: readonly (readonly [xml: string, value: unknown])[];
  /** Input that decoding would have given in another form. */
  readonly written?: readonly (readonly [value: unknown, xml: string])[];
  /** Input that is refused, with the start of each violation. */
  readonly refused?: readonly (readonly [value: unknown, ...violations: string[]])[];
  /** XML that is invalid, with the start of each violation. */
  readonly invalid?: readonly (readonly [xml: string, ...violations: string[]])[];
}
