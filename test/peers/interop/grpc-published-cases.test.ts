import { once } from 'node:events';
import { Client, credentials, status } from '@grpc/grpc-js';
import type { Interceptor } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { payloadOf } from './grpc/calls';
import { ORCA_BALANCER, PUBLISHED_CASES } from './grpc/published-cases';
import { callsIn, PATIENCE } from './grpc/recorded-calls';
import { SERVICE } from './grpc/scenarios';
import { definitionOf, installed, useServer } from './grpc/stacks';
import { CONTRACTS, witnessWith } from './grpc/witness';
import { run } from './programs';

const grpcGo = useServer('grpc-go');
const grpcio = useServer('grpcio');

/** Rejects if grpc-go's own interop client finds fault. */
function runCase({ url }: Interceptor, name: string, ...flags: string[]): Promise<string> {
  const { hostname, port } = new URL(url);
  return run(
    installed('go/client'),
    `-server_host=${hostname}`,
    `-server_port=${port}`,
    `-test_case=${name}`,
    ...flags,
  );
}

describe.each(CONTRACTS)('through an interceptor with %s', (_, contract) => {
  const { intercept, linesOf } = witnessWith(contract);

  test.each(Object.entries(PUBLISHED_CASES))(
    '%s',
    async (name, { as = name, flags = [], needsGrpcio, calls }) => {
      await using interceptor = await intercept(needsGrpcio ? grpcio : grpcGo);

      await runCase(interceptor, as, ...flags);

      if (name.startsWith('cancel'))
        await interceptor.trace.waitFor({ kind: 'request', outcome: 'aborted' }, PATIENCE);
      expect(await linesOf(interceptor)).toEqual(calls);
      if (name !== 'custom_metadata') return;
      const headers = { 'x-grpc-test-echo-initial': 'test_initial_metadata_value' };
      const trailers = { 'x-grpc-test-echo-trailing-bin': 'CgsKCwoL', 'grpc-status': '0' };
      expect(interceptor).toHaveMessage({ kind: 'request', headers }, 2);
      expect(interceptor).toHaveMessage({ kind: 'response', headers, trailers }, 2);
    },
  );

  test.each([
    ['unimplemented_method', 'TestService'],
    ['unimplemented_service', 'UnimplementedService'],
  ])('%s', async (name, service) => {
    await using interceptor = await intercept(grpcGo);

    await runCase(interceptor, name);

    // The server may answer before the message has come.
    const line = new RegExp(`^${service}/UnimplementedCall \\[0?\\] \\[\\] UNIMPLEMENTED "`);
    expect(await linesOf(interceptor)).toEqual([expect.stringMatching(line)]);
  });

  test('orca_oob', async () => {
    await using interceptor = await intercept(grpcGo);

    await runCase(interceptor, 'orca_oob', ORCA_BALANCER);

    const reports = { url: '/xds.service.orca.v3.OpenRcaService/StreamCoreMetrics' };
    expect(interceptor).toHaveMessage({ stream: reports, from: 'server' }, { atLeast: 2 });
    expect(
      callsIn(interceptor.trace).find(({ request }) => request.url?.endsWith('DuplexCall'))?.received,
    ).toHaveLength(2);
  });

  // grpc-go gives these calls up so soon that they may never leave it, so grpc-js repeats them with time to arrive.
  test.each([
    ['cancel_after_begin', 'StreamingInputCall', status.CANCELLED],
    ['timeout_on_sleeping_server', 'FullDuplexCall', status.DEADLINE_EXCEEDED],
  ])('%s', async (name, method, code) => {
    await using hurried = await intercept(grpcGo);
    await runCase(hurried, name);
    expect((await linesOf(hurried)).length).toBeLessThan(2);

    await using interceptor = await intercept(grpcGo);
    const client = new Client(new URL(interceptor.url).host, credentials.createInsecure(), {
      'grpc.enable_http_proxy': 0,
    });
    await new Promise((resolve) => client.waitForReady(Infinity, resolve));
    const { path, requestSerialize, responseDeserialize } = definitionOf(`${SERVICE}/${method}`);
    const deadline = code === status.CANCELLED ? Infinity : Date.now() + 1000;
    const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, { deadline });
    const failing = once(call, 'error').finally(() => client.close());
    if (code === status.CANCELLED)
      await interceptor.trace.waitFor({ kind: 'request' }, PATIENCE).then(() => call.cancel());
    else call.write(payloadOf(27182));

    expect(await failing).toMatchObject([{ code }]);
    await interceptor.trace.waitFor({ kind: 'request', outcome: /aborted|failed/ }, PATIENCE);
    expect(await linesOf(interceptor)).toEqual([
      code === status.CANCELLED
        ? `TestService/${method} [] [] aborted`
        : expect.stringMatching(/^TestService\/FullDuplexCall \[27182\] \[\] (aborted|failed)$/),
    ]);
  });

  describe("grpc-go's client finds fault", () => {
    const second = (from: string) => [{ stream: {}, from }, { nth: 2 }] as const;

    test.each<[string, string, (interceptor: Interceptor) => unknown, RegExp]>([
      [
        'server_streaming',
        'a reply is dropped',
        (it) => it.on(...second('server')).drop(),
        /length 2653, want 9/,
      ],
      [
        'client_streaming',
        'a request comes twice',
        (it) => it.on(...second('client')).duplicate(),
        /= 74930; want 74922/,
      ],
      ['ping_pong', 'the stream is cut', (it) => it.on(...second('server')).cut(), /code = Unavailable/],
      [
        'empty_unary',
        'the call is failed',
        (it) => it.on({ kind: 'request' }).fail('UNAVAILABLE'),
        /code = Unavailable/,
      ],
    ])('with %s if %s', async (name, _, seed, complaint) => {
      await using interceptor = await intercept(grpcGo);
      seed(interceptor);

      await expect(runCase(interceptor, name)).rejects.toThrow(complaint);

      interceptor.verify();
    });
  });
});
