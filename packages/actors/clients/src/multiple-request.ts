import { formatOptionsOf } from '@rehearsal/contract';
import { inputsOf, sendRequests, type LoadResult, type RequestLoadOptions } from '@rehearsal/load';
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
      requests: calls.map(({ request }) => request),
      replyCheck: operation?.wire.replyCheck,
      connection: session.connection,
      entry: { trace: session.trace, role: options.to },
    },
    rate,
    { ...load, timeout: load.timeout ?? options.timeout, signal: load.signal ?? options.signal },
  );
}
