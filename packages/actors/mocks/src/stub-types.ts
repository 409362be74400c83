import type { OperationTypes, Untyped } from '@rehearsal/contract';
import type { DataOf, MemberOf, OperationIn, OrElse, TakenBy } from '@rehearsal/core';
import type { AsymmetricMatcher } from '@rehearsal/support';
import type { MockResponse } from './mock-response';
import type { Serves, StubTypes } from './serving-types';
import type { AnyFunction, Leaf, Slips } from './stub-slips';

export type StubTest = '*' | RegExp | AnyFunction | Pick<AsymmetricMatcher, 'asymmetricMatch'>;

/** Any field may be left out, at any depth, or be an `Extra`. */
export type Loose<Value, Extra> = unknown extends Value
  ? unknown
  : Value extends Leaf
    ? Value | Extra
    : Value extends readonly (infer Entry)[]
      ? readonly Loose<Entry, Extra>[] | Extra
      : { readonly [Key in keyof Value]?: Loose<Value[Key], Extra> } | Extra;

export type Positions<Args> = Args extends unknown[]
  ? { readonly [Index in keyof Args]?: Loose<Args[Index], StubTest> }
  : never;

export type Faults<Types extends OperationTypes> = Types['faults'];

export type Replies<Told, Types extends OperationTypes> = Told extends { readonly isInvalid: true }
  ? unknown
  : Told extends { readonly hasStatus: true }
    ? Types['reply'] | Faults<Types>[keyof Faults<Types>] | undefined
    : Types['reply'];

/** A REST status also answers to its range, and to `default`. */
export type StatusesOf<Name> = Name extends `${infer Status extends number}`
  ? Status
  : Name extends 'default' | `${number}XX`
    ? number
    : never;

export type FaultCalls<Declared> = {
  [Name in keyof Declared]: readonly [Name | StatusesOf<Name>, Declared[Name] | undefined];
}[keyof Declared];

/** An operation's types as a stub for events meets them: a CloudEvent's body is its data. */
export interface EventTypes<Types extends OperationTypes> extends OperationTypes {
  request: DataOf<Types['request']>;
  args: [payload: DataOf<Types['request']>];
  reply: Types['reply'] | DataOf<Types['reply']>;
  faults: Types['faults'];
}

/** The types of one contract, in the form in which a run's types have it. */
export interface Speaking<Protocol, Types> {
  protocol: Protocol;
  operations: Types;
}

/** Marks a contract in which an operation's `reply` is also the type of each frame. */
export interface TypedFrames {
  hasTypedFrames: true;
}

export type TypesIn<Contract, Name> =
  OperationIn<Contract, Name> extends infer Types extends OperationTypes
    ? OrElse<Types, Untyped[string]>
    : Untyped[string];

/** What may be published under a name. A CloudEvent may be given whole, or as its data. */
export type PayloadIn<Contract, Name> =
  TypesIn<Contract, Name>['request'] | DataOf<TypesIn<Contract, Name>['request']>;

export type FaultSlips<Fault, Declared> = Fault extends readonly [
  infer Name extends string | number,
  infer Detail,
]
  ? string extends Name
    ? never
    : number extends Name
      ? never
      : [DetailOf<FaultCalls<Declared>, Name>] extends [never]
        ? `the operation declares no fault ${Name}`
        : Slips<Detail, DetailOf<FaultCalls<Declared>, Name>, 'detail'>
  : never;

export type DetailOf<Call, Name> = Call extends readonly [infer Names, infer Detail]
  ? Name extends Names
    ? Detail
    : never
  : never;

export type CallSlips<Told, Types extends OperationTypes, Contract> = unknown extends Types['request']
  ? never
  : | Slips<
        MemberOf<Told, 'args'>,
        Positions<Types['args']> | readonly [Loose<Types['request'], StubTest>],
        'request'
      >
    | Slips<MemberOf<Told, 'reply'>, Replies<Told, Types>, 'reply'>
    | Slips<MemberOf<Told, 'partial'>, Loose<Replies<Told, Types>, never>, 'reply'>
    | (Contract extends TypedFrames ? Slips<MemberOf<Told, 'frames'>, Replies<Told, Types>, 'frame'> : never)
    | (Told extends { readonly isInvalid: true }
        ? never
        : FaultSlips<MemberOf<Told, 'fault'>, Faults<Types>>);

export type PublicationSlips<Published, Events> = {
  [Name in keyof Published & string]: string extends Name
    ? never
    : [TakenBy<Events, Name>] extends [never]
      ? `no contract has an event ${Name}`
      : Slips<Published[Name], PayloadIn<Events, Name> | undefined, Name>;
}[keyof Published & string];

export type SlipsOf<
  Told,
  Contract,
  Name,
  Events,
  Protocol = MemberOf<Contract, 'protocol'>,
> = unknown extends Told
  ? never
  : | CallSlips<
        Told,
        Protocol extends 'events' ? EventTypes<TypesIn<Contract, Name>> : TypesIn<Contract, Name>,
        Contract
      >
    | ([Events] extends [never]
        ? never
        : Told extends { readonly published: infer Published }
          ? PublicationSlips<Published, Events>
          : never);

/** A stub, or a function that builds one from a stub which knows its operation's types. */
export type GivenStub<Told, Types extends StubTypes> =
  MockResponse<Told, Types> | ((stub: MockResponse<unknown, Types>) => MockResponse<Told, Types>);

/** A stub that is wrong is asked to be the sentence which says why. */
export type CheckedStub<Told, Contract, Name, Events> = [SlipsOf<Told, Contract, Name, Events>] extends [
  never,
]
  ? GivenStub<Told, Serves<Contract, Name>>
  : SlipsOf<Told, Contract, Name, Events>;

/**
 * The arguments of `returnFor` after the operation. While the compiler reads them, `Told` is never, and the last
 * call of each stub learns its operation's types from the first branch.
 * @typeParam Events The contracts by which the stubs publish.
 */
export type StubsFor<Told extends unknown[], Contract, Name, Events = never> = [Told] extends [never]
  ? GivenStub<unknown, Serves<Contract, Name>>[]
  : { [Index in keyof Told]: CheckedStub<Told[Index], Contract, NoInfer<Name>, Events> };
