import type { Contract, StandardCall } from '@rehearsal/contract';
import { Trace } from '@rehearsal/core';
import type { Exchange } from '@rehearsal/exchange';
import { MockResponse } from '../mock-response';
import type { StreamFunction } from '../serving-types';
import type { MockSettings } from '../mock-settings';
import type { MockArrival } from '../mount-fastify';
import { GrpcService } from './grpc-service';

const STANDARD_PATH = /^\/grpc\.(health\.v1\.Health|reflection\.v1(alpha)?\.ServerReflection)\//;

export function isStandard({ url }: { readonly url: string }): boolean {
  return STANDARD_PATH.test(url);
}

function stubFor(call: StandardCall, contract: Contract): MockResponse {
  const answer = ({ value }: { readonly value: unknown }): unknown => {
    const said = call.answer(value);
    return 'fault' in said ? new MockResponse().replyWithFault(said.fault) : said.value;
  };
  const answerEach: StreamFunction = async function* (_request, _message, received) {
    for await (const frame of received) yield answer(frame);
  };
  const streams = contract.operation(call.operation).wire.framed?.streams;
  if (!streams?.response) return new MockResponse().replyWith(answer);
  const stub = new MockResponse().replyWithStream(streams.request ? answerEach : answer);
  return call.staysOpen ? stub.keepOpen() : stub;
}

/**
 * Answers for health and reflection where no stub does. These are stubs too, of a service whose trace nobody reads,
 * and which no reset touches: a channel that watches a server's health must not lose it between two tests.
 */
export class StandardCalls {
  #own: { readonly service: GrpcService; readonly trace: Trace } | undefined;

  constructor(
    private readonly settings: MockSettings,
    private readonly contract: Contract,
  ) {}

  answers(arrival: MockArrival, stubbed: GrpcService, earlier: Exchange | undefined): boolean {
    if (!isStandard(arrival.request) || stubbed.claims(arrival, earlier)) return false;
    const { service, trace } = (this.#own ??= this.#open());
    service.serve(arrival, trace.era, undefined, { respond: () => undefined });
    return true;
  }

  close(): void {
    this.#own?.service.pause();
  }

  #open(): { readonly service: GrpcService; readonly trace: Trace } {
    const { settings, contract } = this;
    const trace = new Trace({ maxMessages: 1 });
    trace.recorder.unreported();
    const service = new GrpcService({ ...settings, trace, options: {}, observers: new Set() }, contract);
    for (const call of contract.wire.standardCalls?.() ?? [])
      service.addStub(call.operation, stubFor(call, contract).spec);
    return { service, trace };
  }
}
