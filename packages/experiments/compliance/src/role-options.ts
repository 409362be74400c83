import type { Choreography, Run } from '@rehearsal/choreography';
import type { Client, ClientOptions, WSClient } from '@rehearsal/clients';

/** What a role's test is given. For a REST role, say `RoleUnderTest<RSClient>`. */
export interface RoleUnderTest<Kind extends Client = WSClient> {
  /** Calls the service by the role's contract. */
  readonly client: Kind;
  readonly endpoint: string;
  /** With the `choreography` option: the run, in which every other role is mocked. It is reset for each test. */
  readonly run: Run;
}

/**
 * One test, an object of named tests, or a class. Each function is a test, for a class on a new instance, but for
 * `beforeEach`, `afterEach` and those that start with an underscore.
 */
export type RoleTests<Kind extends Client = WSClient> =
  | ((subject: RoleUnderTest<Kind>) => unknown)
  | Readonly<Record<string, (subject: RoleUnderTest<Kind>) => unknown>>
  | (new (subject: RoleUnderTest<Kind>) => object);

export interface GenerateOptions {
  /** Default: all of the role's. */
  readonly operations?: readonly string[] | undefined;
  /** Requests for each operation. Default: 30. */
  readonly runs?: number | undefined;
  /** Default: 1. */
  readonly seed?: number | undefined;
  /** The operations that may refuse every request, provided that some other one succeeds. Default: none. */
  readonly allowRefused?: readonly string[] | undefined;
}

/** A message's plain value, or a function of the run that gives it. */
export type MessageData = object | ((run: Run) => unknown);

export interface ProtocolOptions {
  /** What the other roles send, by operation or by `role.operation` with the receiver's role. The rest is sampled. */
  readonly requests?: Readonly<Record<string, MessageData>> | undefined;
  /** What they reply, in the same form. */
  readonly replies?: Readonly<Record<string, MessageData>> | undefined;
  /** How long the service may take over a message that it owes. Default: 2,000 ms. */
  readonly timeout?: number | undefined;
  /** How long to listen for a message too many, once a conversation may end. Default: 50 ms. */
  readonly quietFor?: number | undefined;
  /** Whether it is no finding when the service never comes to a branch that the others control. Default: false. */
  readonly allowUnreached?: boolean | undefined;
}

export interface EventCheckOptions {
  /** Of the operations that the role receives, those to send. Default: all. */
  readonly operations?: readonly string[] | undefined;
  /** Partial payloads by operation, in place of samples. A function may first set up what the event needs. */
  readonly payloads?: Readonly<Record<string, MessageData>> | undefined;
  /** The operations whose samples the service may reject. Default: none. */
  readonly allowRejected?: readonly string[] | undefined;
  /** How long the service may take to acknowledge an event, and to answer it. Default: 2,000 ms. */
  readonly timeout?: number | undefined;
  /** How long to listen for what it publishes, once nothing is in flight. Default: 50 ms. */
  readonly quietFor?: number | undefined;
}

export interface RoleCheckOptions<Kind extends Client = WSClient> {
  readonly tests?: RoleTests<Kind> | undefined;
  /** Also sends valid and boundary requests and events made from the contracts. They may have side effects. */
  readonly generate?: boolean | GenerateOptions | undefined;
  /** Starts the service in this choreography, with every other role mocked. Its model, if any, is the protocol. */
  readonly choreography?: Choreography | undefined;
  /** `false` leaves the model out. */
  readonly protocol?: false | ProtocolOptions | undefined;
  /** For a role with a contract of events. `false` sends it none. */
  readonly events?: false | EventCheckOptions | undefined;
  /** For calling the service and fetching its contract: credentials, TLS, timeout. */
  readonly client?: ClientOptions | undefined;
}

export const ROLE_CHECK_OPTION_NAMES = [
  ...(['tests', 'generate', 'choreography', 'protocol', 'events', 'client'] as const),
] satisfies (keyof RoleCheckOptions)[];
