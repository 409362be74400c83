import type { AnyItem } from '../messages/any-item';
import type { Item } from '../messages/item';
import type { MemberOf } from './run-types';

/** What decides for itself whether a value fits. */
export type Test<Value> = Predicate<Value> | Judge;

/** An item, or an asymmetric matcher. That is known by one member, lest the others pass for fields of a value. */
export type Judge = { asymmetricMatch(actual: never): unknown } | AnyItem;

/** A method, so that its parameter may also be given a narrower type. */
export type Predicate<Value> = { test(actual: Value): unknown }['test'];

/** Without an index signature's, which would swallow them. */
export type KeysOf<Value> = Value extends unknown
  ? string extends keyof Value
    ? keyof { [Key in keyof Value as string extends Key ? never : Key]: unknown }
    : keyof Value
  : never;

export type ValuesOf<Value> = Value extends unknown ? Value[keyof Value] : never;

/** The alternatives of a value are merged, so that a slip has one error and a predicate one type. */
export type Fields<Value> = {
  readonly [Key in KeysOf<Value>]?: Matching<MemberOf<Value, Key>> | undefined;
};

export interface Entries<Value> {
  readonly [key: string]: Matching<ValuesOf<Value>> | undefined;
}

export type Scalar = string | number | bigint | boolean | null | undefined | Uint8Array;

/** All that equals a scalar: digits or a bigint for a number, and a date for its text. */
export type Equal<Value> = Value extends string
  ? Value | RegExp | (string extends Value ? Date | bigint : never)
  : Value extends number
    ? Value | bigint | `${Value}`
    : Value extends Uint8Array
      ? Uint8Array
      : Value;

export type Lists<Value> = [Value] extends [never] ? never : readonly Matching<MemberOf<Value, number>>[];

/** An empty object has an index signature too, but nothing can stand in it. */
export type Objects<Value> = [Value] extends [never]
  ? never
  : [KeysOf<Value>] extends [never]
    ? Entries<Value>
    : [MemberOf<Value, string>] extends [never]
      ? Fields<Value>
      : Fields<Value> & Entries<Value>;

/** A partial value: any field may be left out, at any depth, or be something that tests for it. */
export type Matching<Value> = unknown extends Value
  ? unknown
  : | Test<Value>
    | Equal<Extract<Value, Scalar | Date>>
    | Lists<Extract<Value, readonly unknown[]>>
    | Objects<Exclude<Value, Scalar | Date | readonly unknown[]>>;

/** The value of an item, or of the body of a message or a reply. */
export type ValueIn<Subject> =
  Subject extends Item<infer Value>
    ? Value
    : Subject extends { readonly body: Item<infer Value> | undefined }
      ? Value
      : unknown;

/** What `toMatchItem` takes for this subject. */
export type ItemPattern<Subject> = [ValueIn<Awaited<Subject>>] extends [never]
  ? unknown
  : Matching<ValueIn<Awaited<Subject>>>;
