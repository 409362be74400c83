import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as grpc from '@grpc/grpc-js';
import {
  assertRole,
  Choreography,
  GrpcMock,
  Role,
  RoleError,
  Service,
  type RoleCheckOptions,
} from 'choreo-rehearsal';
import { choreography, definitions, flows, nodes, save, task } from '../conformance/support/bpmn';
import { useFolder } from '../report/reported-run';
import { CATALOGUE, grpcJsServer, SERVICE, type Handlers } from './client-peers';

const folder = useFolder();
const catalogue = new Role('catalogue', CATALOGUE);

async function findingsOf(role: Role, service: Service, checks?: RoleCheckOptions): Promise<string[]> {
  try {
    await assertRole(role, service, checks);
    return [];
  } catch (error) {
    if (!(error instanceof RoleError)) throw error;
    return error.findings.map(({ subject, message }) => `${subject}: ${message}`);
  }
}

async function generatedFindings(handlers: Partial<Handlers>, ...operations: string[]): Promise<string[]> {
  const { url: endpoint } = await grpcJsServer(handlers);
  const generate = { runs: 3, ...(operations.length > 0 && { operations }) };
  return await findingsOf(catalogue, new Service({ endpoint }), { generate });
}

test("a running service's contract is fetched by reflection and compared", async () => {
  const changed = path.join(folder, 'catalogue.proto');
  writeFileSync(
    changed,
    readFileSync(CATALOGUE, 'utf8').replace('returns (stream Price)', 'returns (Price)'),
  );
  await using same = await new GrpcMock('same', CATALOGUE).start();
  await using other = await new GrpcMock('other', changed).start();

  expect(await findingsOf(catalogue, new Service({ endpoint: same.url }))).toEqual([]);
  expect(await findingsOf(catalogue, new Service({ endpoint: other.url }))).toEqual([
    expect.stringMatching(/^Catalogue\/Watch.*stream/s),
  ]);
});

describe('generated calls', () => {
  test('pass for all four kinds, also where a stream never ends and input is refused', async () => {
    const invalid = { code: grpc.status.INVALID_ARGUMENT };
    const handlers: Partial<Handlers> = {
      GetProduct: ({ request }, done) => (request.id > 0 ? done(null, {}) : done(invalid)),
      Watch: () => undefined,
    };

    expect(await generatedFindings(handlers)).toEqual([]);
  });

  test('find a method that is not implemented, and a stream that breaks after a frame', async () => {
    const handlers: Partial<Handlers> = {
      Watch: (call) => call.write({ cents: 1 }, () => call.emit('error', { code: grpc.status.INTERNAL })),
      Restock: undefined,
      Haggle: undefined,
    };

    expect(await generatedFindings(handlers)).toEqual([
      expect.stringMatching(/^generated requests to Catalogue\/Watch.*INTERNAL/s),
      expect.stringMatching(/^generated requests to Catalogue\/Restock.*UNIMPLEMENTED/s),
      expect.stringMatching(/^generated requests to Catalogue\/Haggle.*UNIMPLEMENTED/s),
    ]);
  });

  test('find a frame that is not of its type, in a stream that goes on', async () => {
    const server = await grpcJsServer();
    const Watch = { ...SERVICE.Watch!, responseSerialize: () => Buffer.from([0x08]) };
    server.server.removeService({ Watch });
    server.server.addService(
      { Watch },
      { Watch: (call: grpc.ServerWritableStream<object, object>) => call.write({}) },
    );

    const findings = await findingsOf(catalogue, new Service({ endpoint: server.url }), {
      generate: { operations: ['Watch'], runs: 1 },
    });

    expect(findings).toEqual([expect.stringContaining('The bytes are no shop.Price')]);
  });
});

describe('the protocol', () => {
  /** B asks C for each product, and may restock what C lacks. */
  function front(restocks: boolean): Service {
    return new Service({
      name: 'B',
      env: { BACK: '${C.host}:${C.port}' },
      async start({ PORT, BACK = '' }) {
        const Back = grpc.makeGenericClientConstructor(SERVICE, 'Catalogue');
        const back = new Back(BACK, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
        const GetProduct: Handlers['GetProduct'] = ({ request, metadata }, done) =>
          void back.GetProduct!(request, metadata, (error: unknown, product: object) => {
            if (!error || !restocks) return done(null, product ?? {});
            (back.Restock!(metadata, () => done(null, request)) as grpc.ClientWritableStream<object>).end(
              request,
            );
          });
        const server = new grpc.Server();
        server.addService(SERVICE, { GetProduct });
        await new Promise((bound) =>
          server.bindAsync(`127.0.0.1:${PORT}`, grpc.ServerCredentials.createInsecure(), bound),
        );
        return () => (back.close(), server.forceShutdown());
      },
    });
  }

  const tasks = choreography(
    task('ask', 'A>B GetProduct'),
    task('look', 'B>C GetProduct'),
    task('found', 'C>B GetProduct response'),
    task('missing', 'C>B Not found'),
    task('restock', 'B>C Restock'),
    nodes('exclusiveGateway', 'which'),
    flows('ask look which found, which missing restock'),
  );

  test.each([
    [true, []],
    [false, [expect.stringMatching(/still owes: .*Restock/)]],
  ])('is played with a status for each failure that it draws (restocks: %s)', async (restocks, expected) => {
    const [role, service] = [new Role('B', CATALOGUE), front(restocks)];
    const system = new Choreography({
      roles: [new Role('A'), role, new Role('C', CATALOGUE)],
      services: [service],
      model: save(definitions(tasks)),
    });
    const protocol = { requests: { GetProduct: { id: 7 } }, timeout: restocks ? 10_000 : 1000 };

    expect(await findingsOf(role, service, { choreography: system, protocol })).toEqual(expected);
  });
});
