import type { Contract, Operation, RequestReading } from '@rehearsal/contract';
import type { Item, Message } from '@rehearsal/core';
import { checkHeaders, compressed, type WireResponse } from '@rehearsal/http';
import { completeValue, sampleShape } from '@rehearsal/shapes';
import { isPlainObject, UsageError } from '@rehearsal/support';
import type { ReceivedReply } from '@rehearsal/transport';
import { withStatedLength } from './head-reply';
import type { FollowUp, CheckedOptions, StubSpec } from './mock-response';
import { sampledStream } from './streams/sampled-stream';
import { StreamReply } from './streams/stream-reply';
import type { StreamedReply } from './streams/streamed-reply';
import { fieldsOf } from './stub';
import type { StubCompiler } from './stub-set';
import { unfoldReply } from './unfold-reply';

/** A request that a mock is serving. */
export interface MockCall {
  readonly message: Message;
  readonly reading: RequestReading;
  /** The bodies of the caller's frames, if it sends any with its request. */
  readonly received?: AsyncIterable<Item> | undefined;
}

/** What a mock does with a request. */
export interface Action {
  readonly response: ReceivedReply | StreamedReply | 'silence' | 'hang-up';
  readonly delay: number;
  readonly followUps: readonly FollowUp[];
  /** Whether the reply goes out with no CORS headers of the mock's. */
  readonly isFinal?: boolean | undefined;
}

export interface ReplyContext {
  readonly operation: Operation;
  /** Whether every reply counts as partial. */
  readonly fillsIn: boolean;
}

/** Checks and encodes a reply that is no sequence or function. */
export type ReplyCompiler = (context: ReplyContext, spec: StubSpec) => (call: MockCall) => Action;

/** The stub's value, with what sampling has to add. */
export function wholeValue(
  { operation, fillsIn }: ReplyContext,
  { reply, options }: Pick<StubSpec, 'reply' | 'options'>,
): unknown {
  const shape = operation.codecs.response.shape(options.status);
  if (reply?.kind !== 'value') return shape ? sampleShape(shape, { seed: 1 }) : undefined;
  const isPartial = reply.isPartial || (fillsIn && options.validate !== false);
  const completes = isPartial && shape && (isPlainObject(reply.value) || Array.isArray(reply.value));
  return completes ? completeValue(shape, reply.value, { seed: 1 }) : reply.value;
}

export function checkHttpOptions({ trailers }: CheckedOptions): void {
  if (trailers) throw new UsageError('Trailers are for the stubs of a GrpcMock.');
}

export function compileHttpReply(context: ReplyContext, spec: StubSpec): (call: MockCall) => Action {
  const { reply, options, delay, followUps } = spec;
  checkHttpOptions(options);
  if (options.headers) checkHeaders(options.headers);
  if (reply?.kind === 'silence' || reply?.kind === 'hang-up')
    return () => ({ response: reply.kind, delay, followUps });
  if (reply?.kind === 'stream') {
    const response = new StreamReply(reply, options);
    return () => ({ response, delay, followUps });
  }
  const prepared =
    reply?.kind === 'fault'
      ? context.operation.wire.prepareFault(reply.fault, options)
      : context.operation.wire.prepareResponse(wholeValue(context, spec), options);
  const isHead = context.operation.method === 'HEAD';
  return ({ reading }) => {
    const written = isHead ? withStatedLength(prepared(reading), options.headers) : prepared(reading);
    const response = reply === undefined ? sampledStream(written, options) : written;
    if (response instanceof StreamReply) return { response, delay, followUps };
    return {
      response: options.compress ? compressed(response, options.compress) : response,
      delay,
      followUps,
    };
  };
}

/**
 * A stub serves each binding and overload of its operation. All that is known is checked and encoded now, so that a
 * wrong stub fails where it is written.
 */
export function callStubs(
  contract: Contract,
  fillsIn: boolean,
  compileReply: ReplyCompiler,
): StubCompiler<Operation, MockCall, Action> {
  return {
    targetsOf: ({ operation }) => contract.variants(operation),
    compile(stub, operation) {
      const { spec } = stub;
      const fields = fieldsOf(spec);
      return {
        pattern: { ...spec.pattern, ...(fields && operation.codecs.request.patternFrom(fields)) },
        respond: unfoldReply(
          spec,
          () => stub.uses - 1,
          (plain) => compileReply({ operation, fillsIn }, plain),
        ),
      };
    },
  };
}

/** An action that only answers. */
export function answering(response: WireResponse, isFinal?: boolean): Action {
  return { response, delay: 0, followUps: [], isFinal };
}
