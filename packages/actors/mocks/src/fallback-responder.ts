import type { Operation, PreparedResponse } from '@rehearsal/contract';
import { needsBodies, Trace, type Limits, type Message } from '@rehearsal/core';
import { isWebSocket } from '@rehearsal/frames';
import { DEFAULT_TIMEOUT, type WireRequest, type WireResponse } from '@rehearsal/http';
import { UsageError } from '@rehearsal/support';
import { endToEndHeaders, HttpClient, type ReceivedReply } from '@rehearsal/transport';
import type { MockCall } from './compile-reply';
import { withStatedLength } from './head-reply';
import type { Fallback } from './mock-options';
import { Replay } from './replay/replay';
import { sampledStream } from './streams/sampled-stream';
import type { StreamedReply } from './streams/streamed-reply';

/** Serves the requests that no stub takes. */
export interface FallbackResponder {
  /** Undefined if it has no answer either. The request's `url` is below the mock's. */
  respond(
    operation: Operation,
    call: MockCall,
    request: WireRequest,
  ): WireResponse | StreamedReply | Promise<ReceivedReply> | undefined;
  /** Whether a real service answers. */
  readonly isLive?: boolean;
  /** Whether it has answers for just this operation. */
  knows?(operation: Operation): boolean;
  explain?(message: Message): string;
  reset?(): void;
  close?(): Promise<void>;
}

function sampling(): FallbackResponder {
  const prepared = new WeakMap<Operation, PreparedResponse>();
  return {
    respond(operation, { reading }) {
      const reply = prepared.get(operation) ?? operation.wire.prepareResponse(operation.sample('response'));
      prepared.set(operation, reply);
      return sampledStream(reply(reading));
    },
  };
}

function passingOn(endpoint: URL, http: HttpClient, { maxBodyBytes }: Limits): FallbackResponder {
  return {
    isLive: true,
    async respond(_operation, _call, request) {
      if (isWebSocket(request.headers))
        throw new UsageError(
          'passTo carries no WebSocket. Give it a stub, or put an interceptor in front of the service.',
        );
      const outgoing = { ...request, headers: endToEndHeaders(request.headers) };
      const settings = { timeout: DEFAULT_TIMEOUT, maxBodyBytes, takesEvents: true };
      const response = await http.send(endpoint, outgoing, settings);
      const passed = { ...response, headers: endToEndHeaders(response.headers) };
      return request.method === 'HEAD' ? withStatedLength(passed, response.headers) : passed;
    },
    close: () => http.close(),
  };
}

export async function traceToReplay(source: Trace | string): Promise<Trace> {
  const trace = typeof source === 'string' ? await Trace.load(source) : source;
  if (trace.isOfSpans) throw needsBodies('A replay');
  return trace;
}

export async function openFallback(
  fallback: Fallback,
  role: string,
  limits: Limits,
): Promise<FallbackResponder> {
  if (fallback === 'fail') return { respond: () => undefined };
  if (fallback === 'sample') return sampling();
  if ('passTo' in fallback) return passingOn(new URL(fallback.passTo), new HttpClient(fallback), limits);
  return new Replay(await traceToReplay(fallback.replay), role, fallback.ignore ?? []);
}
