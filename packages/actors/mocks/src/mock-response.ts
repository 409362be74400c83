import { types } from 'node:util';
import { EVENT_OPTION_NAMES, type EventOptions, type EventSource } from '@rehearsal/brokers';
import { FORMAT_OPTION_NAMES, type Fault, type FormatOptions, type Operation } from '@rehearsal/contract';
import { checkPattern, type Headers, type MessagePattern } from '@rehearsal/core';
import { checkCompression, checkHeaders, type Compression, type GivenHeaders } from '@rehearsal/http';
import {
  checkCount,
  checkDuration,
  checkOptionNames,
  copyValue,
  formatValue,
  UsageError,
} from '@rehearsal/support';
import { checkQueue } from './mock-options';
import type {
  Offered,
  ReplyFunction,
  RequestFunction,
  SequenceEntry,
  StreamEntry,
  StubTypes,
} from './serving-types';
import type { FramesIn, Published, RepliesIn, TOLD, Waiver } from './told';

/** How a reply is written. */
export interface ReplyOptions extends FormatOptions {
  /** A REST reply's status. Default: the contract's first successful one. */
  readonly status?: number | undefined;
  /** gRPC's metadata takes bytes under a name that ends in `-bin`. */
  readonly headers?: GivenHeaders | undefined;
  /** gRPC's trailing metadata. */
  readonly trailers?: GivenHeaders | undefined;
  readonly compress?: Compression | undefined;
  /** `false` sends what breaks the contract, on purpose. */
  readonly validate?: boolean | undefined;
}

/** @internal With its headers as they travel. */
export interface CheckedOptions extends ReplyOptions {
  readonly headers?: Headers | undefined;
  readonly trailers?: Headers | undefined;
}

/** How a stub publishes an event. */
export interface PublicationOptions extends EventOptions {
  /** The values for an operation's address. Default: those of the event that is served. */
  readonly parameters?: Readonly<Record<string, unknown>> | undefined;
  /** Kafka only. A value, or a function of the request, such as `(_, { key }) => key`. */
  readonly key?: RequestFunction<unknown> | object | string | number | boolean | null | undefined;
  /** Waits this many milliseconds first. */
  readonly after?: number | undefined;
  /** `false` sends a payload that breaks its contract. */
  readonly validate?: boolean | undefined;
}

/** @internal */
export interface Publication {
  /** Undefined for the one that the event asked to be answered on. */
  readonly topic: string | undefined;
  /** For an answer: the operation whose reply it is. */
  readonly operation?: Operation | undefined;
  readonly isPartial?: boolean | undefined;
  /** Or a function of the request. */
  readonly payload: unknown;
  readonly options: PublicationOptions;
}

/** @internal */
export type FollowUp = RequestFunction<unknown> | Publication;

/** @internal */
export type Reply =
  | { readonly kind: 'value'; readonly value: unknown; readonly isPartial: boolean }
  | { readonly kind: 'sequence'; readonly entries: readonly unknown[] }
  | { readonly kind: 'stream'; readonly entries: readonly unknown[]; readonly staysOpen: boolean }
  | { readonly kind: 'fault'; readonly fault: Fault }
  | { readonly kind: 'silence' }
  | { readonly kind: 'hang-up' };

/** @internal Everything that a `MockResponse` was told. */
export interface StubSpec {
  readonly args: readonly unknown[];
  readonly pattern: MessagePattern;
  readonly reply: Reply | undefined;
  readonly options: CheckedOptions;
  readonly delay: number;
  readonly times: number;
  readonly isOptional: boolean;
  readonly followUps: readonly FollowUp[];
  readonly source?: EventSource | undefined;
}

const REPLY_OPTION_NAMES = [
  ...(['status', 'headers', 'trailers', 'compress', 'validate'] as const),
  ...FORMAT_OPTION_NAMES,
] satisfies (keyof ReplyOptions)[];

/** The name and the id of a server-sent event are any text. If they turn out to be HTTP's, the mock checks them again. */
function checkHeadersOrFields(headers: GivenHeaders): Headers {
  const fields = Object.entries(headers).filter(
    ([name, value]) => /^(event|id)$/i.test(name) && typeof value === 'string' && !/\p{Cc}/u.test(value),
  );
  if (fields.length === 0) return checkHeaders(headers);
  const checked = checkHeaders({ ...headers, ...Object.fromEntries(fields.map(([name]) => [name, ''])) });
  return {
    ...checked,
    ...Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), String(value)])),
  };
}

function onlyReply(given: readonly unknown[]): unknown {
  if (given.length <= 1) return given[0];
  throw new UsageError(
    `A reply is one value, not ${given.length}. Give its fields in an object, or use replyWithSequence.`,
  );
}

/**
 * One stub: which requests it is for, and what it does with them. Hand it to a mock's `returnFor`.
 * @typeParam Known Its operation's types. A call that is the last one in `returnFor` infers them from there.
 */
export class MockResponse<out Told = unknown, Known extends StubTypes = StubTypes> {
  /** Only a type, by which a typed mock checks the stub. */
  declare readonly [TOLD]: Told;
  /** @internal */
  spec: StubSpec = {
    args: ['*'],
    pattern: {},
    reply: undefined,
    options: {},
    delay: 0,
    times: Infinity,
    isOptional: false,
    followUps: [],
  };
  /** @internal */
  isHandedOver = false;

  /** `'*'` (the default) for any request; or its fields in order, a partial message, or a predicate. */
  whenReceive<Value = unknown, Types extends StubTypes = Known>(
    predicate: RequestFunction<boolean, Value, Types>,
  ): MockResponse<Told, Types>;
  whenReceive<const Given, Types extends StubTypes = Known>(
    pattern: Given | Offered<Types['pattern']>,
  ): MockResponse<Told & { readonly args: [Given] }, Types>;
  whenReceive<const Args extends unknown[]>(
    ...fields: Args
  ): MockResponse<Told & { readonly args: Args }, Known>;
  whenReceive(...args: unknown[]): MockResponse {
    return this.#set({ args: copyValue(args) });
  }

  /** More that the request must match, such as `{ headers }` or `{ from }`. */
  whenMessage(pattern: MessagePattern): this {
    return this.#set({ pattern: { ...this.spec.pattern, ...checkPattern(pattern) } });
  }

  /** For events on AMQP: takes only what the broker routes to this queue. */
  fromQueue(name: string): this {
    return this.#set({ source: { ...this.spec.source, queue: checkQueue('fromQueue takes', name) } });
  }

  /** For events on AMQP: takes only what a queue would get that is bound to this exchange, by default with the stub's name. */
  fromExchange(name: string, bindingKey?: string): this {
    if (typeof name !== 'string' || typeof (bindingKey ?? '') !== 'string') {
      const given = formatValue(typeof name === 'string' ? bindingKey : name);
      throw new UsageError(`fromExchange takes an exchange's name and perhaps a binding key, not ${given}.`);
    }
    return this.#set({ source: { ...this.spec.source, exchange: name, key: bindingKey } });
  }

  /** A value, or a function that gives one. The function may also give a `MockResponse`, to raise a fault. */
  replyWith<Value = unknown, const Given = unknown, Types extends StubTypes = Known>(
    reply: ReplyFunction<Given | Offered<Types['reply']>, Value, Types>,
  ): MockResponse<Told & { readonly reply: RepliesIn<Awaited<Given>> }, Types>;
  replyWith<const Given, Types extends StubTypes = Known>(
    reply: Given | Offered<Types['reply']>,
  ): MockResponse<Told & { readonly reply: RepliesIn<Given> }, Types>;
  replyWith(...given: unknown[]): MockResponse {
    return this.#reply({ kind: 'value', value: onlyReply(given), isPartial: false });
  }

  /** Like `replyWith`, with the required rest filled in by sampling. */
  replyWithPartial<Value = unknown, const Given = unknown, Types extends StubTypes = Known>(
    reply: ReplyFunction<Given | Offered<Types['reply']>, Value, Types>,
  ): MockResponse<Told & { readonly partial: RepliesIn<Awaited<Given>> }, Types>;
  replyWithPartial<const Given, Types extends StubTypes = Known>(
    reply: Given | Offered<Types['reply']>,
  ): MockResponse<Told & { readonly partial: RepliesIn<Given> }, Types>;
  replyWithPartial(...given: unknown[]): MockResponse {
    return this.#reply({ kind: 'value', value: onlyReply(given), isPartial: true });
  }

  /** One reply after the other, each a value, a function or a `MockResponse`. The last one repeats. */
  replyWithSequence<const Given extends SequenceEntry<Types>[], Types extends StubTypes = Known>(
    ...entries: Given
  ): MockResponse<Told & { readonly reply: RepliesIn<Given[number]> }, Types>;
  replyWithSequence(...entries: unknown[]): MockResponse {
    if (entries.length === 0) throw new UsageError('replyWithSequence needs at least one reply.');
    return this.#reply({ kind: 'sequence', entries });
  }

  /**
   * Sends a gRPC method's stream, a WebSocket if the request asks for one, or else server-sent events. An entry is a
   * frame's value, a `MockResponse` with its delay and an event's fields as headers, or a function, promise or async
   * iterable of such. In gRPC, the last may be a fault.
   */
  replyWithStream<const Given extends StreamEntry<unknown, Types>[], Types extends StubTypes = Known>(
    ...entries: Given
  ): MockResponse<Told & { readonly frames: FramesIn<Given[number]> }, Types>;
  replyWithStream<Value = unknown>(...entries: StreamEntry<Value>[]): this;
  replyWithStream(...entries: unknown[]): MockResponse {
    return this.#reply({ kind: 'stream', entries, staysOpen: false });
  }

  /** Leaves a stream open after its last entry, until the caller leaves or the mock is reset. */
  keepOpen(): this {
    const { reply } = this.spec;
    if (reply?.kind !== 'stream')
      throw new UsageError('keepOpen() is for a stream: call it after replyWithStream.');
    return this.#set({ reply: { ...reply, staysOpen: true } });
  }

  /** A declared fault by name (for REST, by status), with its detail or a sampled one; or a fault of your own. */
  replyWithFault<const Name extends string | number, const Detail = undefined>(
    name: Name,
    detail?: Detail,
  ): MockResponse<Told & { readonly fault: readonly [Name, RepliesIn<Detail>] }, Known>;
  replyWithFault(fault?: string | number | Fault): this;
  replyWithFault(fault: string | number | Fault = {}, detail?: unknown): MockResponse {
    const whole = typeof fault === 'object' ? fault : { name: fault, detail };
    checkOptionNames('A fault', whole, ['name', 'detail', 'code', 'reason', 'status']);
    return this.#reply({ kind: 'fault', fault: whole });
  }

  /** Keeps the caller waiting until it gives up. */
  neverReply(): this {
    return this.#reply({ kind: 'silence' });
  }

  /** Closes the connection instead of answering. */
  dropConnection(): this {
    return this.#reply({ kind: 'hang-up' });
  }

  /** Waits this many milliseconds first. */
  withDelay(delay: number): this {
    return this.#set({ delay: checkDuration('A delay', delay) });
  }

  withStatus(status: number): MockResponse<Told & Waiver<{ status: number }>, Known> {
    return this.with({ status });
  }

  withHeaders(headers: GivenHeaders): this {
    this.with({ headers });
    return this;
  }

  /** gRPC's trailing metadata, which comes with the status. */
  withTrailers(trailers: GivenHeaders): this {
    this.with({ trailers });
    return this;
  }

  with<const Options extends ReplyOptions>(options: Options): MockResponse<Told & Waiver<Options>, Known>;
  with(options: ReplyOptions): MockResponse {
    checkOptionNames('A reply', options, REPLY_OPTION_NAMES);
    checkCompression(options.compress);
    const { status = 200 } = options;
    if (!Number.isInteger(status) || status < 200 || status > 599) {
      throw new UsageError(`A reply's status is a whole number from 200 to 599, not ${String(status)}.`);
    }
    const known = this.spec.options;
    const { headers, trailers, ...others } = options;
    const checked = {
      ...(headers && { headers: { ...known.headers, ...checkHeadersOrFields(headers) } }),
      ...(trailers && { trailers: { ...known.trailers, ...checkHeaders(trailers) } }),
    };
    return this.#set({ options: { ...known, ...others, ...checked } });
  }

  /** Serves this many requests, and then leaves them to the other stubs. */
  times(count: number): this {
    return this.#set({ times: checkCount('times', count) });
  }

  /** `verify()` does not mind if it is never used. */
  optional(): this {
    return this.#set({ isOptional: true });
  }

  /** Runs after the reply, to call back, say. The request counts as in flight until it is done. */
  andThen<Value = unknown, Types extends StubTypes = Known>(
    followUp: RequestFunction<unknown, Value, Types>,
  ): MockResponse<Told, Types>;
  andThen(followUp: RequestFunction<unknown>): MockResponse {
    if (typeof followUp !== 'function') throw new UsageError('andThen takes a function of the request.');
    return this.#set({ followUps: [...this.spec.followUps, followUp] });
  }

  /**
   * Publishes an event after the reply, as the mock and in the request's conversation. The mock needs a broker.
   * @param topic Or the name of an operation.
   */
  andPublish<
    Value = unknown,
    const Given = unknown,
    Topic extends string = string,
    Validate extends boolean = true,
    Types extends StubTypes = Known,
  >(
    topic: Topic,
    payload: RequestFunction<Given, Value, Types>,
    options?: PublicationOptions & { readonly validate?: Validate | undefined },
  ): MockResponse<Told & Published<Topic, Awaited<Given>, Validate>, Types>;
  andPublish<const Given = undefined, Topic extends string = string, Validate extends boolean = true>(
    topic: Topic,
    payload?: Given,
    options?: PublicationOptions & { readonly validate?: Validate | undefined },
  ): MockResponse<Told & Published<Topic, Given, Validate>, Known>;
  andPublish(topic: string, payload?: unknown, options: PublicationOptions = {}): MockResponse {
    if (typeof topic !== 'string') {
      throw new UsageError(`andPublish takes a topic and then a payload, not ${formatValue(topic)}.`);
    }
    checkOptionNames('andPublish', options, [...EVENT_OPTION_NAMES, 'after', 'validate']);
    checkDuration('after', options.after ?? 0);
    return this.#set({ followUps: [...this.spec.followUps, { topic, payload, options }] });
  }

  #reply(reply: Reply): this {
    if (this.isHandedOver) {
      throw new UsageError('This MockResponse was given to a mock already. Set its reply before returnFor.');
    }
    if (this.spec.reply === undefined) return this.#set({ reply: copyValue(reply) });
    throw new UsageError(
      'This MockResponse has a reply already. For one after another, use replyWithSequence.',
    );
  }

  #set(change: Partial<StubSpec>): this {
    this.spec = { ...this.spec, ...change };
    return this;
  }
}

function notAStub(given: unknown, options?: ErrorOptions): UsageError {
  const problem =
    typeof given === 'function'
      ? 'A function in returnFor builds a stub, as (stub) => stub.replyWith(...) does. For a function of the request, write new MockResponse().replyWith((request) => ...).'
      : `returnFor takes new MockResponse().replyWith(...), not ${formatValue(given)}.`;
  return new UsageError(problem, options);
}

function built(build: (stub: MockResponse) => unknown): unknown {
  try {
    const stub = build(new MockResponse());
    // An async function of the request must not also end the process.
    if (types.isPromise(stub)) stub.catch(() => undefined);
    return stub;
  } catch (error) {
    // So fails a function that takes the stub for a request.
    throw types.isNativeError(error) && error.name === 'TypeError'
      ? notAStub(build, { cause: error })
      : error;
  }
}

/** @internal The arguments of a mock's `returnFor`, checked. */
export function specsOf(operation: string, responses: readonly unknown[]): StubSpec[] {
  if (typeof operation !== 'string' || responses.length === 0) {
    throw new UsageError("returnFor takes an operation's name, and then a MockResponse.");
  }
  return responses.map((given) => {
    const response = typeof given === 'function' ? built(given as (stub: MockResponse) => unknown) : given;
    if (!(response instanceof MockResponse)) throw notAStub(given);
    response.isHandedOver = true;
    return response.spec;
  });
}
