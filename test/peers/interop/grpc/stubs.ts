import { status } from '@grpc/grpc-js';
import { MockResponse, type GrpcMock } from 'choreo-rehearsal';
import type { Call } from './calls';
import { DETAILS } from './scenarios';

function refusalIn({ response_status: wanted }): MockResponse | undefined {
  return (
    wanted &&
    new MockResponse().replyWithFault({ code: status[wanted.code], reason: wanted.message, detail: DETAILS })
  );
}

function* repliesTo(request): Generator<MockResponse> {
  const refusal = refusalIn(request);
  if (refusal) yield refusal;
  for (const { size, interval_us } of request.response_parameters)
    yield new MockResponse()
      .replyWith({ payload: { body: Buffer.alloc(size) } })
      .withDelay(interval_us / 1000);
}

const STUBS: Record<string, () => MockResponse> = {
  UnaryCall: () =>
    new MockResponse().replyWith(
      ({ value }) => refusalIn(value) ?? { payload: { body: Buffer.alloc(value.response_size) } },
    ),
  StreamingInputCall: () =>
    new MockResponse().replyWith(async (_request, _message, received) => {
      let size = 0;
      for await (const { value } of received) size += value.payload?.body.length ?? 0;
      return { aggregated_payload_size: size };
    }),
  StreamingOutputCall: () => new MockResponse().replyWithStream(({ value }) => repliesTo(value)),
  FullDuplexCall: () =>
    new MockResponse().replyWithStream(async function* (_request, _message, received) {
      for await (const { value } of received) yield* repliesTo(value);
    }),
};

/** Has the mock answer this call as the other stacks' servers do. It answers for health by itself. */
export function stubFor(mock: GrpcMock, { method, metadata = {} }: Call): void {
  const name = method.split('/')[1];
  const stub = STUBS[name]?.();
  if (!stub) return;
  for (const [field, value] of Object.entries(metadata)) {
    if (field.endsWith('initial')) stub.withHeaders({ [field]: value });
    if (field.endsWith('trailing-bin')) stub.withTrailers({ [field]: value });
    if (field === 'x-compress') stub.with({ compress: 'gzip' });
  }
  mock.returnFor(name, stub);
}
