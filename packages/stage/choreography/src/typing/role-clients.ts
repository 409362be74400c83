import type { CallOptions, GrpcClient, RestResult, RSClient, WSClient } from '@rehearsal/clients';
import type {
  Item,
  MemberOf,
  OperationIn,
  OperationName,
  OrElse,
  RunTypes,
  Trace,
  TypedMessage,
} from '@rehearsal/core';
import type { LoadResult, RequestLoadOptions } from '@rehearsal/load';
import type { TypesIn } from '@rehearsal/mocks';
import type { RestReplies } from './rest-results';

// Each interface narrows methods of its class. Beside such a method stands an overload with no parameters, which
// nobody can call. It keeps the interface assignable to the class, and takes no part in the errors of a wrong call.

export type RequestIn<Contract, Name> = TypesIn<Contract, Name>['request'];

export type ResponseIn<Contract, Name> = TypesIn<Contract, Name>['response'];

export type ReplyMessage<Contract, Name> = TypedMessage<
  OrElse<MemberOf<OperationIn<Contract, Name>, 'response' | 'failure'>, unknown>
>;

export type SoapFields<Args, Given extends unknown[]> = OrElse<
  Args extends unknown[] ? (Given['length'] extends Args['length'] ? Args : never) : never,
  Args
>;

/** One object is the whole message. Choosing between the two forms here gives a slip one error. */
export type SoapArguments<Contract, Name, Given extends unknown[]> = [Given] extends [unknown]
  ? unknown extends RequestIn<Contract, Name>
    ? unknown[]
    : Given extends [readonly unknown[] | Date | Uint8Array | Item]
      ? TypesIn<Contract, Name>['args'] | [message: Item]
      : Given extends [object]
        ? [message: RequestIn<Contract, Name>]
        : SoapFields<TypesIn<Contract, Name>['args'], Given>
  : Given;

/** One message, or any number. An array is named beside the other iterables, so that a slip in it is shown in place. */
export type Frames<Request> = Request | readonly Request[] | Iterable<Request> | AsyncIterable<Request>;

export type RestArguments<Contract, Name> =
  Record<string, never> extends RequestIn<Contract, Name>
    ? [input?: RequestIn<Contract, Name>]
    : [input: RequestIn<Contract, Name>];

export type RestResultIn<Contract, Name> = OrElse<
  OperationIn<Contract, Name> extends infer Operation
    ? Operation extends { results: infer Results }
      ? RestReplies<Results>
      : never
    : never,
  RestResult
>;

export type Validating<Options, Validate> = Options & { readonly validate?: Validate | undefined };

/** A client that does not validate sends anything, so it is untyped. */
export type Validated<Typed, Plain, Validate> = false extends Validate ? Plain : Typed;

export type SendMany<Contract> = <Name extends string>(
  operation: OperationName<Contract, Name>,
  input: unknown,
  requestsPerSecond: number,
  load?: RequestLoadOptions,
) => Promise<LoadResult>;

/** The `WSClient` of a role in a typed run. */
export interface SoapRoleClient<Roles extends RunTypes, Contract> extends WSClient {
  readonly trace: Trace<Roles>;
  with<Validate extends boolean = true>(
    options: Validating<CallOptions, Validate>,
  ): Validated<this, WSClient, Validate>;
  with(this: never): never;
  request<Name extends string, Given extends unknown[]>(
    operation: OperationName<Contract, Name>,
    ...args: SoapArguments<Contract, Name, Given>
  ): Promise<Item<ResponseIn<Contract, Name>>>;
  request(this: never): never;
  exchange<Name extends string, Given extends unknown[]>(
    operation: OperationName<Contract, Name>,
    ...args: SoapArguments<Contract, Name, Given>
  ): Promise<ReplyMessage<Contract, Name>>;
  exchange(this: never): never;
  multipleRequest: SendMany<Contract>;
}

/** The `RSClient` of a role in a typed run. */
export interface RestRoleClient<Roles extends RunTypes, Contract> extends RSClient {
  readonly trace: Trace<Roles>;
  with<Validate extends boolean = true>(
    options: Validating<CallOptions, Validate>,
  ): Validated<this, RSClient, Validate>;
  with(this: never): never;
  request<Name extends string>(
    operation: OperationName<Contract, Name>,
    ...input: RestArguments<Contract, Name>
  ): Promise<RestResultIn<Contract, Name>>;
  request(this: never): never;
  exchange<Name extends string>(
    operation: OperationName<Contract, Name>,
    ...input: RestArguments<Contract, Name>
  ): Promise<ReplyMessage<Contract, Name>>;
  exchange(this: never): never;
  multipleRequest: SendMany<Contract>;
}

/** The `GrpcClient` of a role in a typed run. */
export interface GrpcRoleClient<Roles extends RunTypes, Contract> extends GrpcClient {
  readonly trace: Trace<Roles>;
  with<Validate extends boolean = true>(
    options: Validating<Parameters<GrpcClient['with']>[0], Validate>,
  ): Validated<this, GrpcClient, Validate>;
  with(this: never): never;
  request<Name extends string>(
    method: OperationName<Contract, Name>,
    input?: Frames<RequestIn<Contract, Name>>,
  ): Promise<Item<ResponseIn<Contract, Name>>>;
  request(this: never): never;
  stream<Name extends string>(
    method: OperationName<Contract, Name>,
    input?: Frames<RequestIn<Contract, Name>>,
  ): AsyncGenerator<Item<ResponseIn<Contract, Name>>, void, undefined>;
  stream(this: never): never;
  exchange<Name extends string>(
    method: OperationName<Contract, Name>,
    input?: Frames<RequestIn<Contract, Name>>,
  ): Promise<ReplyMessage<Contract, Name>>;
  exchange(this: never): never;
  multipleRequest: SendMany<Contract>;
}

/** The one of three types that is for a protocol. */
export type ByProtocol<Protocol, Soap, Rest, Grpc> = Protocol extends 'soap'
  ? Soap
  : Protocol extends 'grpc'
    ? Grpc
    : Rest;

/** Several roles of one protocol have one client type, since a union of generic methods cannot be called. */
export type ClientFor<Roles extends RunTypes, Contract> = ByProtocol<
  MemberOf<Contract, 'protocol'>,
  SoapRoleClient<Roles, Contract>,
  RestRoleClient<Roles, Contract>,
  GrpcRoleClient<Roles, Contract>
>;

/** For a name that is only known to be a `string`: the class of every role's client, or else that of an untyped run. */
export type AnyClient<Protocol> = [Protocol] extends ['rest']
  ? RSClient
  : [Protocol] extends ['grpc']
    ? GrpcClient
    : WSClient;

export type ClientIn<Roles extends RunTypes, Name> = OrElse<
  ClientFor<Roles, MemberOf<Roles['callees'], Name>>,
  AnyClient<MemberOf<Roles['callees'][keyof Roles['callees']], 'protocol'>>
>;
