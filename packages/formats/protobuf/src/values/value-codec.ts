import type { Shape } from '@rehearsal/shapes';
import type { Reading, Writing } from './wire';

interface Codec<Checked> {
  readonly shape: Shape;
  /** Input in the form that `write` takes. Reports what is wrong, and gives undefined if nothing can be written. */
  check(value: unknown, output: Writing): Checked | undefined;
  /** Writes no tag, and for a message no length. */
  write(checked: Checked, output: Writing): void;
}

/** Of a scalar or an enumeration. */
export interface ScalarCodec<Checked = unknown> extends Codec<Checked> {
  readonly kind: 'scalar';
  readonly wireType: number;
  /** What a field without presence holds when it is left off the wire. */
  readonly zero: unknown;
  read(input: Reading): unknown;
}

export interface MessageCodec<Checked = unknown> extends Codec<Checked> {
  readonly kind: 'message';
  /** Whether `null` is one of its values. Elsewhere it stands for an absent field. */
  readonly takesNull?: boolean;
  /** @param spans The start and the end of each part. A message that comes in several parts is their merger. */
  read(input: Reading, spans: readonly number[]): unknown;
}

export type ValueCodec = ScalarCodec | MessageCodec;
