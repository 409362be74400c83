// The compiler looks for a stray field only in a literal whose type it knows beforehand, and explains a misfit of
// nested types at great length. So these types find a stub's slips themselves, and word each in one line.

import type { AnyItem } from '@rehearsal/core';
import type { AsymmetricMatcher } from '@rehearsal/support';

export type AnyFunction = (...args: never[]) => unknown;

export type Leaf =
  | string
  | number
  | bigint
  | boolean
  | null
  | undefined
  | Date
  | Uint8Array
  | AnyItem
  | RegExp
  | AnyFunction
  | Pick<AsymmetricMatcher, 'asymmetricMatch'>;

export type FieldOf<Wanted, Key> = unknown extends Wanted
  ? [unknown]
  : Wanted extends Leaf
    ? never
    : Key extends keyof Wanted
      ? [Wanted[Key]]
      : never;

export type EntryOf<Wanted> = Wanted extends readonly (infer Entry)[] ? Entry : never;

export type Below<Path extends string, Key> = `${Path}.${Key & (string | number)}`;

/** The fields that `Wanted` lacks. */
export type Strays<Given, Wanted, Path extends string, Depth extends 0[] = []> = unknown extends
  Given | Wanted
  ? never
  : Depth['length'] extends 10
    ? never
    : Given extends Leaf
      ? never
      : Given extends readonly (infer Entry)[]
        ? Strays<Entry, EntryOf<Wanted>, Path, [...Depth, 0]>
        : {
            [Key in keyof Given]-?: [FieldOf<Wanted, Key>] extends [never]
              ? `${Below<Path, Key>} is not in the contract`
              : Strays<Given[Key], FieldOf<Wanted, Key>[0], Below<Path, Key>, [...Depth, 0]>;
          }[keyof Given];

export type Missing<Given, Wanted, Path extends string> = Wanted extends Leaf | readonly unknown[]
  ? never
  : {
      [Key in keyof Wanted]-?: Key extends keyof Given
        ? never
        : undefined extends Wanted[Key]
          ? never
          : `${Below<Path, Key>} is missing`;
    }[keyof Wanted];

/** Where `Given` is not what is `Wanted`, as far as that can be told. */
export type Misfits<Given, Wanted, Path extends string, Depth extends 0[] = []> = Given extends Wanted
  ? never
  : Depth['length'] extends 10
    ? never
    : Given extends Leaf
      ? `${Path} has a type or a value that the contract does not allow`
      : Given extends readonly (infer Entry)[]
        ? Misfits<Entry, EntryOf<Wanted>, Path, [...Depth, 0]>
        : | Missing<Given, Wanted, Path>
          | {
              [Key in keyof Given]-?: Misfits<
                Given[Key],
                FieldOf<Wanted, Key>[0],
                Below<Path, Key>,
                [...Depth, 0]
              >;
            }[keyof Given];

/** Never, if `Given` is right. */
export type Slips<Given, Wanted, Path extends string, Found = Strays<Given, Wanted, Path>> = [Found] extends [
  never,
]
  ? [Given] extends [Wanted]
    ? never
    : [Misfits<Given, Wanted, Path>] extends [never]
      ? `${Path} does not fit the contract`
      : Misfits<Given, Wanted, Path>
  : Found;
