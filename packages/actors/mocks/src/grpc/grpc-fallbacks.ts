import type { FramedWire, Operation } from '@rehearsal/contract';
import type { Item, Limits } from '@rehearsal/core';
import type { WireResponse } from '@rehearsal/http';
import { HttpClient } from '@rehearsal/transport';
import { traceToReplay, type FallbackResponder } from '../fallback-responder';
import type { Fallback } from '../mock-options';
import { streamOf } from './compile-grpc-reply';
import type { FramedReply } from './framed-reply';
import { GrpcReplay } from './grpc-replay';
import { PassedReply } from './passed-reply';

/** A stream of replies is one sample, or one for each of the caller's frames. */
function sampleFor(operation: Operation): WireResponse | FramedReply {
  const { streams } = operation.wire.framed as FramedWire;
  const sample = operation.sample('response');
  if (!streams.response) return operation.wire.prepareResponse(sample)({});
  async function* answerEach(
    _request: unknown,
    _message: unknown,
    received: AsyncIterable<Item>,
  ): AsyncGenerator {
    const frames = received[Symbol.asyncIterator]();
    while (!(await frames.next()).done) yield sample;
  }
  return streamOf({ operation, fillsIn: false }, [streams.request ? answerEach : sample]);
}

function sampling(): FallbackResponder {
  const samples = new WeakMap<Operation, WireResponse | FramedReply>();
  return {
    respond(operation) {
      if (!samples.has(operation)) samples.set(operation, sampleFor(operation));
      return samples.get(operation);
    },
  };
}

export async function openGrpcFallback(
  fallback: Fallback,
  role: string,
  limits: Limits,
): Promise<FallbackResponder> {
  if (fallback === 'sample') return sampling();
  if (fallback === 'fail') return { respond: () => undefined };
  if ('replay' in fallback)
    return new GrpcReplay(await traceToReplay(fallback.replay), role, fallback.ignore ?? []);
  const http = new HttpClient({ ...fallback, http2: true });
  const passed = new PassedReply({ endpoint: new URL(fallback.passTo), http, limits });
  return { respond: () => passed, close: () => http.close() };
}
