import type { ContractTypes, FormatOptions, Untyped } from '@rehearsal/contract';
import { citing, Service, type Item } from '@rehearsal/core';
import { checkContractSource, type ContractSource } from '@rehearsal/exchange';
import { DEFAULT_TIMEOUT, grpcStatusOf, isGrpc, type GivenHeaders } from '@rehearsal/http';
import { GrpcError, type StatusValue } from '@rehearsal/protobuf';
import { copyValue, ProtocolError, UsageError } from '@rehearsal/support';
import { Client } from './client';
import type { CallOptions, ClientOptions } from './client-options';
import { foreignReply } from './foreign-reply';
import { DeadlinePassed, unreadable } from './framed/call-errors';
import { checkGrpcOptions, refuseGrpcAddress } from './framed/check-options';
import { FrameQueue } from './framed/frame-queue';
import type { FramedCall } from './framed/framed-call';
import { fromService } from './from-service';
import type { CompletedCall, PreparedCall } from './prepared-call';
import type { ClientKind } from './session';

const KIND: ClientKind = {
  className: 'GrpcClient',
  protocol: 'grpc',
  takesEvents: false,
  isGrpc: true,
  checkOptions: checkGrpcOptions,
};

export type NotForGrpc = keyof FormatOptions | 'port' | 'cookies' | 'http2' | 'headers';

export interface GrpcMetadata {
  /** The metadata. Under a name that ends in `-bin`, give bytes, or their base64. */
  readonly headers?: GivenHeaders | undefined;
}

/** `timeout` is the call's deadline, of which the server is told. */
export type GrpcClientOptions = Omit<ClientOptions, NotForGrpc> & GrpcMetadata;

/** One message, or for a method that takes a stream, any number. */
export type GrpcInput<Request> = Request | Item | Iterable<Request | Item> | AsyncIterable<Request | Item>;

/** Any server may answer for its health, which no contract lists. */
export type GrpcMethodOf<Types> = (keyof Types & string) | 'Health/Check' | 'Health/Watch';
export type GrpcTypesOf<Types extends ContractTypes<Types>, Name> = Name extends keyof Types
  ? Types[Name]
  : Untyped[string];

/** Throws if the reply is neither a status nor a result. */
function errorIn(completed: CompletedCall): GrpcError | undefined {
  const { reply, reading } = completed;
  const { status = 0, headers, trailers, redactor, operation = '' } = reply;
  const { code, message, problem } = grpcStatusOf({ status, headers, trailers });
  if (!isGrpc(headers) && (problem !== undefined || code === 'OK'))
    throw foreignReply(completed, 'gRPC', 'its type is not application/grpc.');
  if (problem !== undefined) throw citing(new ProtocolError(`${operation} has no result. ${problem}`), reply);
  if (reading.limitError) throw citing(reading.limitError, reply);
  if (code !== 'OK') {
    const value = (reading.body?.value as StatusValue | undefined) ?? { code, message, details: [] };
    const context = { operation, headers, trailers, redactor };
    return citing(new GrpcError(value.code, value.message, value.details, context), reply);
  }
  if (reading.problem !== undefined) throw unreadable('The reply', reply, reading.problem);
  return undefined;
}

/** Calls a gRPC service from its `.proto` file, its descriptor set or its reflection. It does no I/O before the first call. */
export class GrpcClient<Types extends ContractTypes<Types> = Untyped> extends Client {
  constructor(contract: ContractSource | Service, options: GrpcClientOptions = {}) {
    const isService = contract instanceof Service;
    const source = checkContractSource('GrpcClient', isService ? (contract.contract ?? '') : contract);
    refuseGrpcAddress("A server's address", source);
    // Checking them turns the metadata's bytes into text.
    const given = options as ClientOptions;
    super(KIND, source, isService ? fromService(contract, given) : given);
  }

  override with(options: Omit<CallOptions, NotForGrpc> & GrpcMetadata): this {
    return super.with(options as CallOptions);
  }

  /**
   * Calls a method that answers with one message. If it takes a stream, `input` may be an array or an iterable.
   * A status other than OK throws `GrpcError`, and so does a deadline that passes.
   */
  async request<Name extends GrpcMethodOf<Types>>(
    method: Name,
    ...input: [input?: GrpcInput<GrpcTypesOf<Types, Name>['request']>]
  ): Promise<Item<GrpcTypesOf<Types, Name>['response']>> {
    const { session, options } = this;
    const loaded = session.contract(options);
    // The caller may change its data while the contract loads.
    const given = 'wire' in loaded ? input : copyValue(input);
    const call = this.prepare('wire' in loaded ? loaded : await loaded, method, given);
    if (call.operation?.wire.framed?.streams.response) {
      throw new UsageError(
        `${call.operation.name} answers with a stream. Read it with: for await (const item of client.stream('${method}', input)).`,
      );
    }
    return (await this.resultOf(
      call,
      session.open(call, options, options.timeout ?? DEFAULT_TIMEOUT),
    )) as Item;
  }

  /**
   * Calls a method of any kind when the loop begins, and gives each message as it comes. Leaving the loop cancels the
   * call. A status other than OK throws `GrpcError` after the messages. It has no deadline unless `timeout` is given.
   */
  stream<Name extends GrpcMethodOf<Types>>(
    method: Name,
    ...input: [input?: GrpcInput<GrpcTypesOf<Types, Name>['request']>]
  ): AsyncGenerator<Item<GrpcTypesOf<Types, Name>['response']>, void, undefined> {
    return this.messagesOf(method, copyValue(input));
  }

  /** @internal */
  protected failureOf(completed: CompletedCall): string | undefined {
    return errorIn(completed)?.message;
  }

  private async *messagesOf(method: string, args: readonly unknown[]): AsyncGenerator<Item, void, undefined> {
    const { session, options } = this;
    const call = this.prepare(await session.contract(options), method, args);
    const queue = new FrameQueue();
    const open = session.open(call, options, options.timeout ?? Infinity, queue);
    try {
      for (let items = await queue.take(); items.length > 0; items = await queue.take())
        for (const item of items) if (!open.isCalledOff) yield item;
      const only = await this.resultOf(call, open);
      if (only) yield only;
    } finally {
      open.hangUp('left');
    }
  }

  /** Undefined if the reply streams. */
  private async resultOf({ operation }: PreparedCall, open: FramedCall): Promise<Item | undefined> {
    let completed: CompletedCall;
    try {
      completed = await open.completed();
    } catch (error) {
      if (!(error instanceof DeadlinePassed)) throw error;
      // The server has the same deadline, and it must not matter who notices first.
      const context = {
        operation: operation?.name ?? '',
        headers: {},
        trailers: {},
        redactor: this.trace.redactor,
      };
      throw citing(new GrpcError(error.code, error.message, [], context), open.request);
    }
    const error = errorIn(completed);
    if (error) throw error;
    return completed.reading.body?.bodyOf(completed.reply);
  }
}
