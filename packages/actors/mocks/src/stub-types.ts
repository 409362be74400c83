import type { OperationTypes } from '@rehearsal/contract';
import type { Item } from '@rehearsal/core';
import type { AsymmetricMatcher } from '@rehearsal/support';
import type { MockResponse } from './mock-response';
import type { TOLD } from './told';

type AnyFunction = (...args: never[]) => unknown;
type Leaf =
  | string
  | number
  | bigint
  | boolean
  | null
  | undefined
  | Date
  | Uint8Array
  | Item
  | RegExp
  | AnyFunction
  | AsymmetricMatcher;
type Matcher = '*' | RegExp | AnyFunction | AsymmetricMatcher;

/** Any field may be left out, at any depth, or be an `Extra`. */
type Loose<Value, Extra> = unknown extends Value
  ? unknown
  : Value extends Leaf
    ? Value | Extra
    : Value extends readonly (infer Entry)[]
      ? readonly Loose<Entry, Extra>[] | Extra
      : { readonly [Key in keyof Value]?: Loose<Value[Key], Extra> } | Extra;

type Fields<Args> = Args extends unknown[]
  ? { readonly [Index in keyof Args]?: Loose<Args[Index], Matcher> }
  : never;

type Faults<Types extends OperationTypes> = Types['faults'];

type Replies<Told, Types extends OperationTypes> = Told extends { readonly isInvalid: true }
  ? unknown
  : Told extends { readonly hasStatus: true }
    ? Types['reply'] | Faults<Types>[keyof Faults<Types>] | undefined
    : Types['reply'];

/** A REST status also answers to its range, and to `default`. */
type StatusesOf<Name> = Name extends `${infer Status extends number}`
  ? Status
  : Name extends 'default' | `${number}XX`
    ? number
    : never;

type FaultCalls<Declared> = {
  [Name in keyof Declared]: readonly [Name | StatusesOf<Name>, Declared[Name] | undefined];
}[keyof Declared];

/** Marks an operation whose `reply` is also the type of each frame. */
export interface TypedFrames {
  hasTypedFrames: true;
}

interface Allowed<Told, Types extends OperationTypes> {
  readonly args?: Fields<Types['args']> | readonly [Loose<Types['request'], Matcher>];
  readonly reply?: Replies<Told, Types>;
  readonly partial?: Loose<Replies<Told, Types>, never>;
  readonly frames?: Types extends TypedFrames ? Replies<Told, Types> : unknown;
  readonly fault?: FaultCalls<Faults<Types>>;
  readonly isInvalid?: true;
  readonly hasStatus?: true;
}

type FieldOf<Wanted, Key> = unknown extends Wanted
  ? [unknown]
  : Wanted extends Leaf
    ? never
    : Key extends keyof Wanted
      ? [Wanted[Key]]
      : never;

type EntryOf<Wanted> = Wanted extends readonly (infer Entry)[] ? Entry : never;

/** The keys that `Wanted` lacks. The compiler looks for these only in a literal whose type it knows beforehand. */
type Strays<Given, Wanted, Depth extends 0[] = []> = unknown extends Given | Wanted
  ? never
  : Depth['length'] extends 10
    ? never
    : Given extends Leaf
      ? never
      : Given extends readonly (infer Entry)[]
        ? Strays<Entry, EntryOf<Wanted>, [...Depth, 0]>
        : {
            [Key in keyof Given]-?: [FieldOf<Wanted, Key>] extends [never]
              ? Key
              : Strays<Given[Key], FieldOf<Wanted, Key>[0], [...Depth, 0]>;
          }[keyof Given];

type WithoutStrays<Keys> = [Keys] extends [never]
  ? unknown
  : { readonly 'has fields that the contract lacks': Keys };

/** What a stub that was `Told` this has to be, to serve an operation with these types. */
export type StubFor<Told, Types extends OperationTypes> = unknown extends Types['request']
  ? unknown
  : unknown extends Told
    ? unknown
    : { readonly [TOLD]: Allowed<Told, Types> } & WithoutStrays<Strays<Told, Allowed<Told, Types>>>;

/** The arguments of `returnFor` after the operation. */
export type StubsFor<Told extends unknown[], Types extends OperationTypes> = {
  [Index in keyof Told]: MockResponse<Told[Index]> & NoInfer<StubFor<Told[Index], Types>>;
};

type DataOf<Payload> = Payload extends { readonly specversion: unknown; readonly data?: infer Data }
  ? Data
  : Payload;

/** An operation's types as a stub for events meets them: a CloudEvent's body is its data. */
export interface EventTypes<Types extends OperationTypes> extends OperationTypes {
  request: DataOf<Types['request']>;
  args: [payload: DataOf<Types['request']>];
  reply: Types['reply'] | DataOf<Types['reply']>;
  faults: Types['faults'];
}
