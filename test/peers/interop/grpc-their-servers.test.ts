import { status } from '@grpc/grpc-js';
import { GrpcClient, GrpcError } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { asJson, type Call, type Status } from './grpc/calls';
import { definitionOf, printed, TEST_PROTO, TLS, useServer } from './grpc/stacks';
import { expectRecorded, statusOf } from './grpc/recorded-calls';
import { cancellation, deadline, SCENARIOS } from './grpc/scenarios';

/** Metadata that comes back is left to the trace. */
async function make(
  client: GrpcClient,
  call: Call,
): Promise<{ messages: unknown[]; status: Partial<Status> }> {
  const { method, metadata: headers, timeout } = call;
  const { requestStream, responseStream } = definitionOf(method);
  const caller = client.with({ headers, timeout, compress: call.compresses ? 'gzip' : undefined });
  const requests = JSON.parse(JSON.stringify(call.messages), (name, value) =>
    name === 'body' ? Buffer.from(value, 'base64') : value,
  );
  const messages: unknown[] = [];
  let onReply = (): void => {};
  async function* inTurn() {
    for (const [index, request] of requests.entries()) {
      if (messages.length < index) await new Promise<void>((resolve) => (onReply = resolve));
      yield request;
    }
  }
  try {
    if (!responseStream) {
      const reply = await caller.request(method, requestStream ? requests : requests[0]);
      return { messages: [asJson(reply.value)], status: { code: status.OK } };
    }
    for await (const reply of caller.stream(method, requestStream ? inTurn() : requests[0])) {
      messages.push(asJson(reply.value));
      onReply();
      if (call.cancels) return { messages, status: { code: status.CANCELLED } };
    }
    return { messages, status: { code: status.OK } };
  } catch (error) {
    if (!(error instanceof GrpcError)) throw error;
    return {
      messages,
      status: statusOf({ code: error.code, message: error.reason, details: error.details }),
    };
  }
}

describe.each([
  ['grpc-go', useServer('grpc-go')],
  ['grpc-go, with TLS', useServer('grpc-go', true)],
  ['grpcio', useServer('grpcio')],
  ['grpcio, with TLS', useServer('grpcio', true)],
])('a client calls %s', (_, server) => {
  async function clientBy(source: string): Promise<GrpcClient> {
    const { url } = await server();
    const tls = { ca: TLS.ca };
    return source === 'reflection'
      ? new GrpcClient(url, { tls })
      : new GrpcClient(TEST_PROTO, { endpoint: url, tls });
  }

  describe.each(['the file', 'reflection'])('by %s', (source) => {
    test.each(Object.entries({ ...SCENARIOS, 'a cancellation': cancellation(source) }))(
      '%s',
      async (_, { call, outcome }) => {
        await using client = await clientBy(source);

        expect(await make(client, call)).toMatchObject({
          messages: outcome.messages,
          status: outcome.status,
        });

        await expectRecorded(client.trace, call, outcome);
        if (call.metadata?.['x-call'])
          await printed(await server(), `${source} was interrupted, without a deadline`);
      },
    );
  });

  test('with a deadline, which the server is told', async () => {
    await using client = await clientBy('the file');
    const { call, outcome } = deadline('the client');
    await client.contract();

    expect(await make(client, { ...call, timeout: 1000 })).toMatchObject(outcome);

    await printed(await server(), 'the client was interrupted, with a deadline');
  });
});

describe('grpc-go, which looks at the flag of each message,', () => {
  const server = useServer('grpc-go');

  test.each([true, false])('finds that they are compressed only if asked (%s)', async (isAsked) => {
    await using client = new GrpcClient(TEST_PROTO, {
      endpoint: (await server()).url,
      compress: isAsked ? 'gzip' : undefined,
    });
    const expecting = (value: boolean) => ({
      expect_compressed: { value },
      payload: { body: Buffer.alloc(2000) },
    });

    await client.request('UnaryCall', expecting(isAsked));
    await client.request('StreamingInputCall', [expecting(isAsked), expecting(isAsked)]);

    await expect(client.request('UnaryCall', expecting(!isAsked))).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
    });
  });
});
