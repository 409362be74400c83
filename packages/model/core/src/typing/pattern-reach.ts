// Which contracts, operations and bodies a pattern can be about, going by the names that it spells out.

import type { DataOf, MemberOf, OperationIn, OrElse, RunTypes, TypedContract } from './run-types';

/** The pattern's field, if that is spelt out. Never for a test, or for a value that is only known by its type. */
export type Spelt<Pattern, Key, Value = MemberOf<Pattern, Key>> = string extends Value
  ? never
  : number extends Value
    ? never
    : [Value] extends [string | number | boolean]
      ? Value
      : never;

export type Has<Pattern, Keys> = [Extract<keyof Pattern, Keys>] extends [never] ? false : true;

/** `asked` is what a pattern with no kind matches: requests, events and frames. */
export type SideOf<Pattern, Kind = Spelt<Pattern, 'kind'>> = [Kind] extends [never]
  ? Has<Pattern, 'failed' | 'status'> extends true
    ? 'reply'
    : Has<Pattern, 'kind' | 'trailers'> extends true
      ? 'asked' | 'reply' | 'frame'
      : Has<Pattern, 'stream'> extends true
        ? 'frame'
        : Has<Pattern, 'answers'> extends true
          ? 'reply' | 'answer'
          : 'asked'
  : Kind extends 'request'
    ? 'request'
    : Kind extends 'event'
      ? 'frame'
      : 'reply';

export type RoleAt<Roles extends RunTypes, Pattern, End extends string> = OrElse<
  Extract<Spelt<Pattern, End>, keyof Roles['roles']>,
  MemberOf<Roles['services'], Spelt<Pattern, `${End}Service`>>
>;

/** The contracts of these roles, or with none, of all. */
export type ContractsOf<Roles extends RunTypes, Role, Use> = MemberOf<
  MemberOf<Roles['roles'], OrElse<Role, keyof Roles['roles']>>,
  Use
>;

export interface Streams<Contract extends TypedContract> extends TypedContract {
  operations: Pick<Contract['operations'], Contract['streams'] & keyof Contract['operations']>;
  otherNames: never;
}

export type StreamsIn<Contract> = Contract extends TypedContract ? Streams<Contract> : never;

/** A test may call any service by a method and a path. */
export interface AnyRoute extends TypedContract {
  otherNames: `${string} /${string}`;
}

export type CallsBetween<Roles extends RunTypes, From, To, Side> = Side extends 'reply' | 'answer'
  ? OrElse<ContractsOf<Roles, From, 'calls'>, AnyRoute>
  : Side extends 'frame'
    ? ContractsOf<Roles, From, 'calls'> | ContractsOf<Roles, To, 'calls'>
    : [ContractsOf<Roles, To, 'calls'>] extends [never]
      ? | AnyRoute
        | ([From] extends [never]
            ? Described<ContractsOf<Roles, From, 'calls'>>
            : ContractsOf<Roles, From, 'calls'>)
      : | ContractsOf<Roles, To, 'calls'>
        | (Side extends 'request' ? never : StreamsIn<ContractsOf<Roles, From, 'calls'>>);

export type Described<Contract> = Contract extends TypedContract
  ? string extends Contract['otherNames']
    ? Omit<Contract, 'otherNames'> & { otherNames: never }
    : Contract
  : never;

export type Open<Contract> = Contract extends TypedContract
  ? string extends Contract['otherNames']
    ? Contract
    : never
  : never;

/** An event goes by its name in any document, and by any name at all only if each of its ends allows that. */
export type EventsAt<All, Sent, Received> = [Sent] extends [never]
  ? never
  : [Received] extends [never]
    ? never
    : Described<All> | ([Open<Received>] extends [never] ? never : Open<Sent>);

export type EventsBetween<
  Roles extends RunTypes,
  From,
  To,
  Side,
  All = MemberOf<Roles['brokers'], keyof Roles['brokers']>,
> = Side extends 'request' | 'reply'
  ? never
  : [From | To] extends [never]
    ? All
    : Side extends 'frame'
      ? EventsAt<
          All,
          ContractsOf<Roles, From, 'sends' | 'eventMock'>,
          ContractsOf<Roles, To, 'receives' | 'eventMock'>
        >
      : EventsAt<All, ContractsOf<Roles, From, 'sends'>, ContractsOf<Roles, To, 'receives'>>;

export type ContractsFor<Roles extends RunTypes, Pattern> = Roles extends {
  ends: { from: infer From; to: infer To };
}
  ? OrElse<ContractsOf<Roles, To, 'calls'>, AnyRoute> | EventsBetween<Roles, From, To, SideOf<Pattern>>
  : | CallsBetween<Roles, RoleAt<Roles, Pattern, 'from'>, RoleAt<Roles, Pattern, 'to'>, SideOf<Pattern>>
    | EventsBetween<Roles, RoleAt<Roles, Pattern, 'from'>, RoleAt<Roles, Pattern, 'to'>, SideOf<Pattern>>;

export type NameFor<Pattern> = OrElse<
  Spelt<Pattern, 'operation'>,
  Spelt<OrElse<MemberOf<Pattern, 'answers'>, MemberOf<Pattern, 'stream'>>, 'operation'>
>;

/** An operation of which nothing is known. */
export interface AnyOperation {
  body: unknown;
  path: unknown;
  query: unknown;
  frame: unknown;
  response: unknown;
  failure: unknown;
}

export type EveryOperation<Contract> = Contract extends TypedContract
  ? string extends Contract['otherNames']
    ? AnyOperation
    : Contract['operations'][keyof Contract['operations']]
  : never;

export type OperationsFor<Roles extends RunTypes, Pattern> = OrElse<
  [NameFor<Pattern>] extends [never]
    ? IsWide<MemberOf<Pattern, 'operation'>> extends true
      ? never
      : EveryOperation<ContractsFor<Roles, Pattern>>
    : OperationIn<ContractsFor<Roles, Pattern>, NameFor<Pattern>>,
  AnyOperation
>;

/** Whether it may be any text, as the fields of a pattern in a variable are. */
export type IsWide<Value> = unknown extends Value ? false : string extends Value ? true : false;

export type ResultFor<Results, Status> = Status extends number
  ? OrElse<MemberOf<Results, `${Status}`>, unknown>
  : never;

export type FailedIn<Pattern> = Pattern extends { failed: true } | { kind: 'fault' }
  ? true
  : Pattern extends { failed: false }
    ? false
    : boolean;

export type ReplyBody<Operation, Failed, Status> = OrElse<
  Operation extends { results: infer Results } ? ResultFor<Results, Status> : never,
  [Failed] extends [true]
    ? OrElse<MemberOf<Operation, 'failure'>, unknown>
    : MemberOf<Operation, true extends Failed ? 'response' | 'failure' : 'response'>
>;

/** It takes no pattern, so that the compiler works it out once for all that are alike. */
export type BodyOn<Operation, Side, Failed, Status> = Side extends 'reply'
  ? Operation extends unknown
    ? ReplyBody<Operation, Failed, Status> | DataOf<ReplyBody<Operation, Failed, Status>>
    : never
  : Side extends 'request'
    ? Operation extends { body: infer Body }
      ? Body
      : never
    : Side extends 'asked'
      ? Operation extends { body: infer Body; frame: infer Frame }
        ? Body | Frame
        : never
      : Operation extends { results: unknown }
        ? // A REST operation may open a stream that its contract does not describe.
          Side extends 'frame'
          ? unknown
          : never
        : MemberOf<Operation, Side extends 'answer' ? 'frame' : 'body' | 'frame'>;

/** The bodies of the messages that a pattern can match. */
export type BodyFor<Roles extends RunTypes, Pattern> = OrElse<
  BodyOn<OperationsFor<Roles, Pattern>, SideOf<Pattern>, FailedIn<Pattern>, Spelt<Pattern, 'status'>>,
  unknown
>;
