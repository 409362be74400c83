import type { Contract, Operation, PreparedResponse } from '@rehearsal/contract';
import { Trace, type Limits, type Message } from '@rehearsal/core';
import { DEFAULT_TIMEOUT, type WireRequest, type WireResponse } from '@rehearsal/http';
import { endToEndHeaders, HttpClient } from '@rehearsal/transport';
import type { MockCall } from './compile-reply';
import type { Fallback } from './mock-options';
import { Replay } from './replay/replay';

/** Serves the requests that no stub takes. */
export interface FallbackResponder {
  /** Undefined if it has no answer either. The request's `url` is below the mock's. */
  respond(
    operation: Operation,
    call: MockCall,
    request: WireRequest,
  ): WireResponse | Promise<WireResponse> | undefined;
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
      return reply(reading);
    },
  };
}

function passingOn(endpoint: URL, http: HttpClient, { maxBodyBytes }: Limits): FallbackResponder {
  return {
    async respond(_operation, _call, request) {
      const outgoing = { ...request, headers: endToEndHeaders(request.headers) };
      const response = await http.send(endpoint, outgoing, { timeout: DEFAULT_TIMEOUT, maxBodyBytes });
      return { ...response, headers: endToEndHeaders(response.headers) };
    },
    close: () => http.close(),
  };
}

export async function openFallback(
  fallback: Fallback,
  contract: Contract,
  role: string,
  limits: Limits,
): Promise<FallbackResponder> {
  if (fallback === 'fail') return { respond: () => undefined };
  if (fallback === 'sample') return sampling();
  if ('passTo' in fallback) return passingOn(new URL(fallback.passTo), new HttpClient(fallback), limits);
  const trace = typeof fallback.replay === 'string' ? await Trace.load(fallback.replay) : fallback.replay;
  return new Replay(trace, role, fallback.ignore ?? []);
}
