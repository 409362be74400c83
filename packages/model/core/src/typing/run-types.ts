/** A contract in the types of a run, as `rehearsal types` writes it. */
export interface TypedContract {
  protocol: string;
  /** The types of each operation, under each of its names. */
  operations: object;
  /** The names that it also takes, with no types: `string` where no document lists them. */
  otherNames: string;
  /** The operations whose callee sends frames. */
  streams: string;
}

/** What `Roles` must be: the types of a whole run, as `rehearsal types` writes them. By itself it checks nothing. */
export interface RunTypes {
  /** For each name in the trace, the contracts of its `calls`, of the events that it `sends` and `receives`, and of its `mock` and `eventMock`. */
  roles: object;
  /** The roles of each service. */
  services: object;
  /** The contract behind each name that `client` takes. */
  callees: object;
  /** The contracts of the events at each broker. */
  brokers: object;
  dependencies: object;
}

/** The types of those messages of a run whose requests go from one role to another. */
export interface Between<Roles extends RunTypes, From, To> extends RunTypes {
  roles: Roles['roles'];
  services: Roles['services'];
  callees: Roles['callees'];
  brokers: Roles['brokers'];
  dependencies: Roles['dependencies'];
  ends: { from: From; to: To };
}

/** `Typed` for the types that were generated, and `Otherwise` for an untyped run. */
export type IfTyped<Roles extends RunTypes, Typed, Otherwise> = [keyof Roles['roles']] extends [never]
  ? Otherwise
  : Typed;

/** The member `Key` of each alternative that has it. */
export type MemberOf<Holder, Key> = Holder extends unknown
  ? Key extends keyof Holder
    ? Holder[Key]
    : never
  : never;

export type OrElse<First, Second> = [First] extends [never] ? Second : First;

/** A name that is only known to be a `string` is left to be checked when the test runs. */
export type NameAmong<Name, Names> = string extends Name
  ? Name
  : [Names] extends [never]
    ? 'the descriptor has none'
    : [Name] extends [Names]
      ? Name
      : Names;

/** The name of a role, a service, a callee, a broker or a dependency. */
export type NameIn<Roles extends RunTypes, Part extends keyof RunTypes, Name> = IfTyped<
  Roles,
  NameAmong<Name, keyof Roles[Part] & string>,
  Name
>;

/** The compiler remembers this, whereas it works out each `keyof` anew, which for many operations is dear. */
export type OperationNames<Contract> = Contract extends { operations: object }
  ? keyof Contract['operations'] & string
  : never;

/** `get /pets` means `GET /pets`. */
export type AsListed<Name> = Name extends `${infer Method} /${infer Path}`
  ? Name | `${Uppercase<Method>} /${Path}`
  : Name;

/** It looks the name up. Testing it against the listed names would have the compiler go through them all. */
export type ListedIn<Contract, Name> = Contract extends { operations: infer Operations }
  ? Name extends string
    ? Extract<(Operations & Record<string, unknown>)[Name], { request: unknown }>
    : never
  : never;

/** The types that the contracts have under a name. Never, if they have none. */
export type OperationIn<Contract, Name> = ListedIn<Contract, AsListed<Name>>;

/** Those of the names that one of the contracts takes. Each is asked by itself, since a union of all would be dear. */
export type TakenBy<Contract, Name> = Contract extends TypedContract
  ? Name extends unknown
    ? [OperationIn<Contract, Name>] extends [never]
      ? [Extract<AsListed<Name>, Contract['otherNames']>] extends [never]
        ? never
        : Name
      : Name
    : never
  : never;

/** The name of an operation. The listed ones are always among the choices, for the editor to offer. */
export type OperationName<Contract, Name> = string extends Name
  ? Name
  : [Name] extends [OperationNames<Contract>]
    ? OperationNames<Contract>
    : [Name] extends [TakenBy<Contract, Name>]
      ? Name | OperationNames<Contract>
      : OperationNames<Contract>;

/** A CloudEvent's body is its data. */
export type DataOf<Payload> = Payload extends unknown
  ? string extends keyof Payload
    ? Payload extends { readonly specversion: unknown; readonly data?: infer Data }
      ? Data
      : Payload
    : 'specversion' extends keyof Payload
      ? OrElse<Exclude<MemberOf<Payload, 'data'>, undefined>, unknown>
      : Payload
  : never;

export declare const ROLES: unique symbol;
