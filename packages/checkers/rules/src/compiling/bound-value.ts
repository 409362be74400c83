import { types } from 'node:util';
import { exactNumber, isPlainObject } from '@rehearsal/support';

/** The value that a message gives to a variable. */
export interface BoundValue {
  readonly variable: string;
  readonly value: unknown;
  /** Equal for equal values. */
  readonly key: string;
  /** The field that it came from, which decides whether it is a secret. */
  readonly path: string;
}

/** The values that one message gives to the variables of one label. */
export type Binding = readonly BoundValue[];

export type Values = ReadonlyMap<string, BoundValue>;

export function keyOf(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return keyOf(exactNumber(String(value)));
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (types.isUint8Array(value)) return `<${Buffer.from(value).toString('hex')}>`;
  if (types.isDate(value)) return keyOf(value.toJSON());
  if (!isPlainObject(value)) return String(value);
  const fields = Object.keys(value).sort();
  return `{${fields.map((name) => `${keyOf(name)}:${keyOf(value[name])}`).join()}}`;
}

/** Every union of one binding from each list in which no variable has two values. */
export function joinBindings(left: readonly Binding[], right: readonly Binding[]): Binding[] {
  const joined: Binding[] = [];
  for (const one of left) {
    for (const other of right) {
      const clashes = other.some((a) => one.some((b) => a.variable === b.variable && a.key !== b.key));
      if (!clashes) joined.push([...one, ...other]);
    }
  }
  return joined;
}
