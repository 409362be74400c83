import type { Item } from '../messages/item';
import type { Message } from '../messages/message';
import type { MessagePattern } from '../patterns/message-pattern';
import type { Matching, Predicate } from './matching';
import type { BodyFor, ContractsFor, IsWide, OperationsFor, Spelt } from './pattern-reach';
import type { IfTyped, MemberOf, OperationNames, OrElse, ROLES, RunTypes, TakenBy } from './run-types';

export type NameTest<Name> =
  RegExp | { asymmetricMatch(actual: never): unknown } | Predicate<Name> | undefined;

export type Named<Given, Names> = IsWide<Given> extends true ? string : Names;

export type OperationChoice<Contract, Other> = [Contract] extends [unknown]
  ? OperationNames<Contract> | Other | NameTest<string | undefined>
  : never;

/** For all the listed names it is one type, which the compiler builds once. */
export type OperationPattern<Contract, Given> = OperationChoice<
  Contract,
  Named<Given, TakenBy<Contract, Exclude<Extract<Given, string>, OperationNames<Contract>>>>
>;

/** A value that is `unknown` is taken. Spelt so, the type leaves a predicate in that place its parameter's type. */
export type Unchecked<Given> = unknown extends Given ? NonNullable<unknown> | null | undefined : never;

export type ParametersFor<Roles extends RunTypes, Pattern, Part> =
  Spelt<Pattern, 'operation'> extends `${string}{${string}`
    ? // A template's holes may have other names than the contract's.
      Part extends 'path'
      ? [Spelt<Pattern, 'operation'>] extends [never]
        ? Declared<Roles, Pattern, Part>
        : object
      : Declared<Roles, Pattern, Part>
    : Declared<Roles, Pattern, Part>;

export type Declared<
  Roles extends RunTypes,
  Pattern,
  Part,
  Value = MemberOf<OperationsFor<Roles, Pattern>, Part>,
> = unknown extends OrElse<Value, unknown> ? object : Matching<Value>;

export type UntypedFields = Omit<
  MessagePattern,
  'from' | 'to' | 'fromService' | 'toService' | 'operation' | 'answers' | 'stream' | 'path' | 'query' | 'body'
>;

/** A pattern in a typed run. `Given` is the one that was written, whose names decide what its other fields may be. */
export interface TypedPattern<Roles extends RunTypes, Given> extends UntypedFields {
  readonly from?: Named<MemberOf<Given, 'from'>, keyof Roles['roles']> | NameTest<string | undefined>;
  /** For an event, any of its receivers. */
  readonly to?: Named<MemberOf<Given, 'to'>, keyof Roles['roles']> | NameTest<string | undefined>;
  readonly fromService?: Named<MemberOf<Given, 'fromService'>, keyof Roles['services']> | NameTest<string>;
  readonly toService?: Named<MemberOf<Given, 'toService'>, keyof Roles['services']> | NameTest<string>;
  readonly operation?: OperationPattern<ContractsFor<Roles, Given>, MemberOf<Given, 'operation'>>;
  readonly answers?: RequestPattern<Roles, MemberOf<Given, 'answers'>>;
  /** For frames: the request that opened their stream, or a pattern for it. `{}` is any stream. */
  readonly stream?: RequestPattern<Roles, MemberOf<Given, 'stream'>>;
  readonly path?: ParametersFor<Roles, Given, 'path'>;
  readonly query?: ParametersFor<Roles, Given, 'query'>;
  readonly body?: Matching<BodyFor<Roles, Given>> | Unchecked<MemberOf<Given, 'body'>>;
}

export type RequestPattern<Roles extends RunTypes, Given> =
  | CheckedPattern<Roles, OrElse<Exclude<Given, Message | undefined>, unknown>>
  | Pick<Message, 'toJSON'>
  | undefined;

/** One that was declared as a `MessagePattern` stays one, and so does one of which nothing could be inferred. */
export type CheckedPattern<Roles extends RunTypes, Given> = unknown extends Given
  ? MessagePattern
  : Given extends unknown
    ? keyof MessagePattern extends keyof Given
      ? MessagePattern
      : TypedPattern<Roles, Given>
    : never;

/** Lets the compiler infer the names in a pattern whose predicates it has yet to type. */
export type Written<Given> = Given | { [Key in keyof Given]: Written<Given[Key]> };

/**
 * The type of a parameter that takes a pattern. The branch with `Written` is never taken: `Given` is inferred through
 * it, and it types the predicates of a pattern that has nothing else.
 */
export type PatternFor<Roles extends RunTypes, Given> = IfTyped<
  Roles,
  [Given] extends [unknown] ? CheckedPattern<Roles, Given> : Written<Given> & MessagePattern,
  MessagePattern
>;

export type CheckedPatterns<Roles extends RunTypes, Given> = unknown extends Given
  ? MessagePattern | readonly MessagePattern[]
  : Given extends readonly unknown[]
    ? { readonly [Index in keyof Given]: CheckedPattern<Roles, Given[Index]> }
    : CheckedPattern<Roles, Given>;

/** Patterns one by one, or in a list. */
export type PatternsFor<Roles extends RunTypes, Given> = [keyof Roles['roles']] extends [never]
  ? (MessagePattern | readonly MessagePattern[])[]
  : {
      [Index in keyof Given]: [Given[Index]] extends [unknown]
        ? CheckedPatterns<Roles, Given[Index]>
        : Written<Given[Index]> & (MessagePattern | readonly MessagePattern[]);
    };

/** A message whose body has a type. */
export interface TypedMessage<Body> extends Message {
  readonly body: Item<Body> | undefined;
}

/** A message that the pattern matches. */
export type MessageFor<Roles extends RunTypes, Given> = IfTyped<
  Roles,
  TypedMessage<BodyFor<Roles, Given>>,
  Message
>;

/** The types of the run that a trace, or the holder of one, belongs to. */
export type RolesOf<Subject> = 0 extends 1 & Subject
  ? RunTypes
  : Awaited<Subject> extends
        | { readonly [ROLES]: infer Roles extends RunTypes }
        | { readonly trace: { readonly [ROLES]: infer Roles extends RunTypes } }
    ? Roles
    : RunTypes;
