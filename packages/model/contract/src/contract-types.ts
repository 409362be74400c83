/** The types of one operation, as `rehearsal types` writes them. */
export interface OperationTypes {
  /** The whole request, as it may be given. */
  request: unknown;
  /** Its fields, as positional arguments. */
  args: unknown[];
  /** The request, as decoding gives it. */
  received: unknown;
  /** The reply, as decoding gives it. */
  response: unknown;
  /** The reply, as it may be given. */
  reply: unknown;
  /** Each declared fault's detail, by name. */
  faults: object;
}

/** What the type argument of a client or a mock must be: the types of each operation, by name. */
export type ContractTypes<Types> = { [Name in keyof Types]: OperationTypes };

/** The type argument when there are no generated types. */
export type Untyped = Record<string, OperationTypes>;
