import type { BinaryShape, NumberShape, StringShape } from '../shape';
import type { Choices } from './choices';

/** Where in a message a value is being generated. */
export interface Site {
  readonly choices: Choices;
  readonly path: string;
  /** The names of the enclosing fields, innermost first. */
  readonly names: readonly string[];
  /** About how many optional values may still go here. Below 1, only what is required is generated. */
  readonly room: number;
  /** How many candidates for this value were refused already. */
  readonly attempt: number;
}

/** What sets plausible samples and boundary values apart. Its leaves are candidates, which may be refused. */
export interface Style {
  readonly prefersExamples: boolean;
  /** How likely an optional value is, and a further occurrence of one that may repeat. */
  optional(site: Site): number;
  readonly another: number;
  readonly mostExtra: number;
  /** How likely a count is pushed to its maximum, and `null` is taken where something else would do. */
  readonly extreme: number;
  string(shape: StringShape, site: Site): string;
  number(shape: NumberShape, site: Site): number | string | undefined;
  binary(shape: BinaryShape, site: Site): Buffer;
}
