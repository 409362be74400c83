import { GrpcMock, Interceptor, loadContract, Service, type Trace } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { grpcurlFlags, useCallers } from './grpc/callers';
import type { Call } from './grpc/calls';
import { callsIn, expectRecorded, PATIENCE } from './grpc/recorded-calls';
import { cancellation, deadline, SCENARIOS, SERVICE } from './grpc/scenarios';
import { installed, printed, TEST_PROTO, TLS, useServer } from './grpc/stacks';
import { stubFor } from './grpc/stubs';
import { run } from './programs';

interface Destination extends AsyncDisposable {
  readonly url: string;
  readonly trace: Trace;
  verify(): void;
}

const callers = useCallers();
const contract = loadContract(TEST_PROTO);
const grpcGo = useServer('grpc-go');
const grpcio = useServer('grpcio', true);

const mockWith = (options: object) => async (call?: Call) => {
  const mock = await new GrpcMock('server', await contract, options).start();
  if (call) stubFor(mock, call);
  return mock;
};

const interceptorTo = (server: typeof grpcGo, options: object) => async () =>
  new Interceptor(options)
    .intercept()
    .to(new Service(TEST_PROTO, { name: 'server', endpoint: (await server()).url }));

describe.each<[string, (call?: Call) => Promise<Destination>, typeof grpcGo | undefined]>([
  ['a mock', mockWith({}), undefined],
  ['a mock with TLS', mockWith({ tls: TLS.identity }), undefined],
  ['an interceptor before grpc-go', interceptorTo(grpcGo, {}), grpcGo],
  [
    'an interceptor before grpcio, with TLS on both sides',
    interceptorTo(grpcio, { tls: TLS.identity, targetTls: { ca: TLS.ca } }),
    grpcio,
  ],
])('%s', (_, open, server) => {
  describe.each(callers)('is called by %s', (name, caller) => {
    test.each(Object.entries({ ...SCENARIOS, 'a cancellation': cancellation(name) }))(
      '%s',
      async (_, { call, outcome }) => {
        await using destination = await open(call);

        expect(await caller(destination.url, call)).toMatchObject(outcome);

        // A mock does not record its own answers about health.
        if (server || call.method.startsWith(SERVICE)) await expectRecorded(destination.trace, call, outcome);
        else expect(destination.trace.messages).toEqual([]);
        if (call.compresses && !name.startsWith('grpcurl'))
          expect(destination.trace).toHaveMessage({ kind: 'request', headers: { 'grpc-encoding': 'gzip' } });
        if (server && call.metadata?.['x-call'])
          await printed(await server(), `${name} was interrupted, without a deadline`);
        destination.verify();
      },
    );
  });

  test("ends each client's call at its deadline", async () => {
    await Promise.all(
      callers.map(async ([name, caller]) => {
        const { call, outcome } = deadline(name);
        await using destination = await open(call);

        expect({ [name]: await caller(destination.url, call) }).toMatchObject({ [name]: outcome });

        if (server) await printed(await server(), `${name} was interrupted, with a deadline`);
        await destination.trace.settled(PATIENCE);
        const [{ request, received }] = callsIn(destination.trace);
        expect(request.headers).toHaveProperty('grpc-timeout');
        expect(received).toHaveLength(1);
        destination.verify();
      }),
    );
  });

  test('lets grpcurl list and describe the service', async () => {
    await using destination = await open();
    const grpcurl = (...args: string[]) =>
      run(installed('bin/grpcurl'), ...grpcurlFlags(destination.url), ...args);

    expect((await grpcurl('list')).split('\n')).toEqual(
      expect.arrayContaining([SERVICE, 'grpc.health.v1.Health']),
    );
    expect((await grpcurl('list', SERVICE)).trim().split('\n')).toHaveLength(8);
    expect(await grpcurl('describe', SERVICE)).toContain(
      'rpc FullDuplexCall ( stream .grpc.testing.StreamingOutputCallRequest ) returns ( stream .grpc.testing.StreamingOutputCallResponse );',
    );
    expect(await grpcurl('describe', 'grpc.testing.TestOrcaReport')).toContain(
      'map<string, double> request_cost = 3;',
    );
    await expect(grpcurl('describe', 'no.Such')).rejects.toThrow('Symbol not found');
    destination.verify();
  });
});
