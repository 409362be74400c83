import type { Broker, PublishOptions } from '@rehearsal/brokers';
import type {
  Between,
  BodyFor,
  MemberOf,
  Message,
  OperationName,
  OrElse,
  PatternFor,
  RunTypes,
  Trace,
} from '@rehearsal/core';
import type { FaultBuilder, FaultSelection } from '@rehearsal/faults';
import type { EventMock, GrpcMock, PayloadIn, RSMock, StubsFor, TypedFrames, WSMock } from '@rehearsal/mocks';
import type { ContractNamed, PartyName, RoleNamed } from './party-names';
import type { ByProtocol, Validating } from './role-clients';

// The overloads with no parameters serve as those in role-clients.ts do.

export type MockTrace<Roles extends RunTypes, Role> = Trace<Between<Roles, never, RoleNamed<Roles, Role>>>;

/** The `WSMock` of a role in a typed run. */
export interface SoapRoleMock<Roles extends RunTypes, Role, Contract> extends WSMock {
  readonly trace: MockTrace<Roles, Role>;
  returnFor<Name extends string, Told extends unknown[]>(
    operation: OperationName<Contract, Name>,
    ...responses: StubsFor<Told, Contract, Name, ContractNamed<Roles, Role, 'eventMock'>>
  ): this;
  returnFor(this: never): never;
}

/** The `RSMock` of a role in a typed run. */
export interface RestRoleMock<Roles extends RunTypes, Role, Contract> extends RSMock {
  readonly trace: MockTrace<Roles, Role>;
  returnFor<Name extends string, Told extends unknown[]>(
    operation: OperationName<Contract, Name>,
    ...responses: StubsFor<Told, Contract, Name, ContractNamed<Roles, Role, 'eventMock'>>
  ): this;
  returnFor(this: never): never;
}

/** The `GrpcMock` of a role in a typed run. */
export interface GrpcRoleMock<Roles extends RunTypes, Role, Contract> extends GrpcMock {
  readonly trace: MockTrace<Roles, Role>;
  returnFor<Name extends string, Told extends unknown[]>(
    operation: OperationName<Contract, Name>,
    ...responses: StubsFor<Told, Contract & TypedFrames, Name, ContractNamed<Roles, Role, 'eventMock'>>
  ): this;
  returnFor(this: never): never;
}

/** A stub may also subscribe to a filter. */
export type Subscribed<Contract, Name> = Name extends `${string}${'#' | '+' | '*'}${string}`
  ? Name
  : OperationName<Contract, Name>;

/** With `validate: false`, anything may be published under any name. */
export type Publish<Contract, Options> = <Name extends string, Validate extends boolean = true>(
  operation: false extends Validate ? Name : OperationName<Contract, Name>,
  payload?: false extends Validate ? unknown : PayloadIn<Contract, Name>,
  options?: Validating<Options, Validate>,
) => Promise<Message>;

/** The `EventMock` of a role in a typed run. */
export interface EventRoleMock<Roles extends RunTypes, Contract> extends EventMock {
  readonly trace: Trace<Roles>;
  returnFor<Name extends string, Told extends unknown[]>(
    operation: Subscribed<Contract, Name>,
    ...responses: StubsFor<Told, Contract, Name, Contract>
  ): this;
  returnFor(this: never): never;
  publish: Publish<Contract, Omit<PublishOptions, 'from'>>;
}

/** A `Broker` of a typed run. */
export interface RunBroker<Roles extends RunTypes, Contract> extends Broker {
  readonly trace: Trace<Roles>;
  publish: Publish<Contract, PublishOptions>;
  on<const Given>(
    pattern: PatternFor<Roles, Given>,
    selection?: FaultSelection,
  ): FaultBuilder<BodyFor<Roles, Given>>;
  cut<Name extends string>(service: PartyName<Roles, Name>, options?: Parameters<Broker['cut']>[1]): void;
  restore<Name extends string>(service: PartyName<Roles, Name>): void;
}

export type MockFor<Roles extends RunTypes, Role, Contract> = ByProtocol<
  MemberOf<Contract, 'protocol'>,
  SoapRoleMock<Roles, Role, Contract>,
  RestRoleMock<Roles, Role, Contract>,
  GrpcRoleMock<Roles, Role, Contract>
>;

export type EventMockIn<Roles extends RunTypes, Name> = [ContractNamed<Roles, Name, 'eventMock'>] extends [
  never,
]
  ? EventMock
  : EventRoleMock<Roles, ContractNamed<Roles, Name, 'eventMock'>>;

export type MockIn<Roles extends RunTypes, Name> = [
  ContractNamed<Roles, Name, 'mock' | 'eventMock'>,
] extends [never]
  ? WSMock | RSMock
  : OrElse<MockFor<Roles, Name, ContractNamed<Roles, Name, 'mock'>>, EventMockIn<Roles, Name>>;

export type BrokerIn<Roles extends RunTypes, Name> = RunBroker<
  Roles,
  MemberOf<Roles['brokers'], string extends Name ? keyof Roles['brokers'] : Name>
>;
