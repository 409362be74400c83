import { formatOptionsOf } from '@rehearsal/contract';
import { GrpcFraming } from '@rehearsal/frames';
import type { WireRequest } from '@rehearsal/http';
import { inputsOf, sendRequests, type LoadResult, type RequestLoadOptions } from '@rehearsal/load';
import { UsageError } from '@rehearsal/support';
import type { CallOptions } from './client-options';
import type { PreparedCall } from './prepared-call';
import type { Session } from './session';

/** What the load needs of a client. */
interface Caller {
  readonly session: Session;
  readonly options: CallOptions;
  /** Checks and encodes one call of the operation. */
  readonly prepare: (args: readonly unknown[]) => PreparedCall;
}

/** A request that streams sends its frames at once, and ends. */
function wholeRequest({ request, frames }: PreparedCall): WireRequest {
  if (frames === undefined) return request;
  if (Symbol.asyncIterator in frames)
    throw new UsageError(
      'multipleRequest sends its input many times, so give one message or an array, and no other iterable.',
    );
  const framing = new GrpcFraming(request.headers, Infinity);
  return {
    ...request,
    body: Buffer.concat(frames.map((payload) => framing.write({ payload, isBinary: true }))),
  };
}

/** Encodes each input once, here, so that the generator's thread needs no contract. */
export function multipleRequest(
  { session, options, prepare }: Caller,
  input: unknown,
  rate: number,
  load: RequestLoadOptions,
): Promise<LoadResult> {
  const inputs = inputsOf(input, load);
  const calls = inputs.map((one) => prepare(one === undefined ? [] : [one]));
  const { operation, endpoint } = calls[0] as PreparedCall;
  // No trace sees these requests, but an error in the result may repeat their secrets.
  session.trace.redactor.learn([inputs, options.headers, formatOptionsOf(options)]);
  return sendRequests(
    {
      endpoint,
      requests: calls.map(wholeRequest),
      replyCheck: operation?.wire.replyCheck,
      connection: session.connection,
      entry: { trace: session.trace, role: options.to },
    },
    rate,
    { ...load, timeout: load.timeout ?? options.timeout, signal: load.signal ?? options.signal },
  );
}
