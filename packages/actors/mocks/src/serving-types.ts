import type { DataOf, Item, Matching, MemberOf, Message, OperationIn, OrElse } from '@rehearsal/core';

/** What a stub knows of the operation that it will serve. By itself, nothing. */
export interface StubTypes {
  body: unknown;
  path: Message['path'];
  query: Message['query'];
  /** For the editor to offer in `whenReceive`. A stub is checked when it is handed over. */
  pattern: unknown;
  /** Likewise, in `replyWith`. */
  reply: unknown;
}

export type IsInParts<Received> = 'path' | 'query' | 'headers' extends keyof Received
  ? string extends keyof Received
    ? false
    : true
  : false;

/** The types of one contract have no `body`, so there it is found in what was `received`. */
export type BodyOf<Operation, Received = MemberOf<Operation, 'received'>> = Operation extends {
  body: infer Body;
}
  ? Body
  : IsInParts<Received> extends true
    ? MemberOf<Received, 'body'>
    : DataOf<Received>;

export type PartOf<Operation, Part, Received = MemberOf<Operation, 'received'>> = [
  IsInParts<Received>,
  Received,
] extends [true, object]
  ? { readonly [Name in keyof MemberOf<Received, Part>]: MemberOf<Received, Part>[Name] }
  : never;

export type PatternOf<Operation, Received = MemberOf<Operation, 'received'>> =
  IsInParts<Received> extends true ? Received : BodyOf<Operation>;

/** The types of a stub for the operation of this name. */
export interface Serves<Contract, Name> {
  body: OrElse<BodyOf<OperationIn<Contract, Name>>, unknown>;
  path: OrElse<PartOf<OperationIn<Contract, Name>, 'path'>, Message['path']>;
  query: OrElse<PartOf<OperationIn<Contract, Name>, 'query'>, Message['query']>;
  pattern: Matching<OrElse<PatternOf<OperationIn<Contract, Name>>, unknown>>;
  reply: MemberOf<OperationIn<Contract, Name>, 'reply'>;
}

/** A type that is only offered, beside one that is inferred. */
export type Offered<Value> = unknown extends Value ? never : Value;

/** What a stub's function is given first. A SOAP request or an event is an item; a REST request has the four parts. */
export type MockRequest<Value = unknown, Types extends StubTypes = StubTypes> = Item<
  Value & Types['body']
> & {
  readonly path: Types['path'];
  readonly query: Types['query'];
  readonly headers: Message['headers'];
  readonly body: Item<Types['body']>;
};

/** A function of the request. It may be async, and may keep state. */
export type RequestFunction<Result, Value = unknown, Types extends StubTypes = StubTypes> = (
  request: MockRequest<Value, Types>,
  message: Message,
) => Result;

/** Gives a reply. `received` has the bodies of a gRPC caller's frames, and nothing for any other caller. */
export type ReplyFunction<Result, Value = unknown, Types extends StubTypes = StubTypes> = (
  request: MockRequest<Value, Types>,
  message: Message,
  received: AsyncIterable<Item<Types['body']>>,
) => Result;

/** Gives the next entry of a stream. `received` has the bodies of the frames that the caller sends. */
export type StreamFunction<Value = unknown, Types extends StubTypes = StubTypes> = ReplyFunction<
  unknown,
  Value,
  Types
>;

export type StreamEntry<Value = unknown, Types extends StubTypes = StubTypes> =
  StreamFunction<Value, Types> | object | string | number | boolean | null;

/** Where a literal is expected, the compiler does not widen `'open'` to `string`. */
export type Literal = '' | 0 | boolean | Literal[] | { [field: string]: Literal };

/** Anything. The function in it gives an entry's parameters their types, and keeps the literals in its result. */
export type SequenceEntry<Types extends StubTypes> =
  ReplyFunction<Literal | Promise<Literal>, unknown, Types> | NonNullable<unknown> | null | undefined;
