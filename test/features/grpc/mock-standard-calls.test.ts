import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadFileDescriptorSetFromBuffer, loadSync, type ServiceDefinition } from '@grpc/proto-loader';
import { GrpcMock, loadContract } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { Caller, framed, rawCall, started, stub, until, wait } from './mock-callers';

const reflection = (version: string): string => `syntax = "proto3"; package grpc.reflection.${version};
service ServerReflection { rpc ServerReflectionInfo(stream Question) returns (stream Answer); }
message Extension { string type = 1; int32 number = 2; }
message Question { oneof ask { string file = 3; string symbol = 4; Extension extension = 5; string extended = 6; string list = 7; } }
message Files { repeated bytes files = 1; }
message Numbers { repeated int32 numbers = 2; }
message Service { string name = 1; }
message Services { repeated Service services = 1; }
message Refusal { int32 code = 1; }
message Answer { Question asked = 2; Files found = 4; Numbers extensions = 5; Services listed = 6; Refusal refused = 7; }`;

const FILES = {
  'v1.proto': reflection('v1'),
  'v1alpha.proto': reflection('v1alpha'),
  'health.proto': `syntax = "proto3"; package grpc.health.v1;
service Health { rpc Check(Question) returns (Answer); rpc Watch(Question) returns (stream Answer); }
message Question { string service = 1; }
message Answer { int32 status = 1; }`,
  'checked.proto': `syntax = "proto3"; package grpc.health.v1;
service Health { rpc Check(Question) returns (Answer); }
message Question { string service = 1; }
message Answer { enum Status { UNKNOWN = 0; SERVING = 1; } Status status = 1; }`,
  'parts.proto': `syntax = "proto2"; package store; import "google/protobuf/timestamp.proto";
message Crate { optional google.protobuf.Timestamp packed = 1; extensions 100 to 199; enum Size { SMALL = 0; } }`,
  'store.proto': `syntax = "proto2"; package store; import "parts.proto";
extend Crate { optional string label = 100; }
service Store { rpc Weigh(Crate) returns (Crate); }`,
};

const folder = mkdtempSync(path.join(tmpdir(), 'grpc-mock-'));
for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(folder, name), text);
afterAll(() => rmSync(folder, { recursive: true }));

const serviceIn = (file: string, name: string) =>
  loadSync(path.join(folder, file))[name] as ServiceDefinition;
const HEALTH = serviceIn('health.proto', 'grpc.health.v1.Health');

describe("a GrpcMock's health", () => {
  test('is good for the server and its services, and is not recorded', async () => {
    const { mock } = await started();
    const caller = new Caller(mock.port, HEALTH);

    for (const service of ['', 'shop.Catalogue'])
      expect((await caller.call('Check', { service })).replies).toEqual([{ status: 1 }]);
    expect((await caller.call('Check', { service: 'shop.Till' })).code).toBe('NOT_FOUND');
    expect(mock.trace.length).toBe(0);
    mock.verify();
  });

  test('is not recorded when its message is late, or never comes', async () => {
    const { mock } = await started();
    const [late, lost] = [1, 2].map(() => rawCall(mock.url, '/grpc.health.v1.Health/Check'));
    await wait(100);
    lost!.stream.destroy(new Error('It gives up.'));
    late!.stream.end(framed([]));

    expect((await late!.ended()).status).toBe('0');
    await mock.trace.settled();
    expect(mock.trace.length).toBe(0);
  });

  test('can be watched through a reset, until it stops', async () => {
    const { mock } = await started();
    const caller = new Caller(mock.port, HEALTH);
    const [known, unknown] = [caller.open('Watch'), caller.open('Watch')];
    const hasEnded = jest.fn();
    void known.ended.then(hasEnded);
    known.stream.end({});
    unknown.stream.end({ service: 'shop.Till' });
    await until(() => known.replies.length + unknown.replies.length === 2);
    expect([known.replies, unknown.replies]).toEqual([[{ status: 1 }], [{ status: 3 }]]);

    mock.reset();
    await caller.call('Check');
    expect(hasEnded).not.toHaveBeenCalled();
    await mock.stop();
    expect((await known.ended).code).toBe('UNAVAILABLE');
  });

  test('is what a stub says, for the calls that it takes', async () => {
    const { mock } = await started();
    const caller = new Caller(mock.port, HEALTH);
    mock.returnFor(
      'Health/Check',
      stub().whenReceive({ service: '' }).replyWith({ status: 'NOT_SERVING' }).times(1),
    );

    const statuses = [];
    for (const service of ['shop.Catalogue', '', ''])
      statuses.push(...(await caller.call('Check', { service })).replies);
    expect(statuses).toEqual([{ status: 1 }, { status: 2 }, { status: 1 }]);
    expect(mock.trace.length).toBe(2);
    mock.verify();
  });

  test('needs no stub where the contract lists it', async () => {
    const { mock } = await started({}, path.join(folder, 'checked.proto'));
    expect((await new Caller(mock.port, HEALTH).call('Check')).replies).toEqual([{ status: 1 }]);
    mock.verify();
  });
});

test("a GrpcMock's contract loads from its contractUrl, which leaves no mark", async () => {
  const { mock } = await started();
  const { operations } = await loadContract(mock.contractUrl);

  expect(operations.map(({ name }) => name)).toContain('Catalogue/Haggle');
  expect(mock.trace.length).toBe(0);
  mock.verify();
});

interface Answer {
  readonly found?: { readonly files: Buffer[] };
  readonly refused?: { readonly code: number };
}

/** A `FileDescriptorSet` of them. */
function setOf(files: readonly Buffer[]): Buffer {
  const varint = (size: number): number[] =>
    size < 128 ? [size] : [(size % 128) + 128, ...varint(size >> 7)];
  return Buffer.concat(files.flatMap((file) => [Buffer.from([10, ...varint(file.length)]), file]));
}

describe.each(['v1', 'v1alpha'])("a GrpcMock's reflection %s", (version) => {
  async function asking() {
    const { mock } = await started({}, path.join(folder, 'store.proto'));
    const caller = new Caller(
      mock.port,
      serviceIn(`${version}.proto`, `grpc.reflection.${version}.ServerReflection`),
    );
    const ask = async (...questions: object[]) =>
      (await caller.call('ServerReflectionInfo', questions)).replies as Answer[];
    return { mock, ask };
  }

  test('describes its services well enough to call them, and is not recorded', async () => {
    const { mock, ask } = await asking();
    const [listed, described] = await ask({ list: '*' }, { symbol: 'store.Store' });

    const names = [
      'store.Store',
      'grpc.health.v1.Health',
      'grpc.reflection.v1.ServerReflection',
      'grpc.reflection.v1alpha.ServerReflection',
    ];
    expect(listed).toEqual({ asked: { list: '*' }, listed: { services: names.map((name) => ({ name })) } });
    expect(mock.trace.length).toBe(0);
    mock.verify();
    const store = loadFileDescriptorSetFromBuffer(setOf(described!.found!.files))[
      'store.Store'
    ] as ServiceDefinition;
    mock.returnFor('Weigh', stub().replyWith({ packed: new Date(5000) }));
    const { replies } = await new Caller(mock.port, store).call('Weigh');
    expect(replies).toMatchObject([{ packed: { seconds: { low: 5 } } }]);
  });

  test('finds the file of each kind of name, and goes on after one that it lacks', async () => {
    const { ask } = await asking();
    const symbols = [
      'store.Nothing',
      'store.Store.Weigh',
      'store.label',
      'store.Crate.packed',
      'store.Crate.SMALL',
      'google.rpc.ErrorInfo',
    ];
    const answers = await ask(
      ...symbols.map((symbol) => ({ symbol })),
      ...[100, 101].map((number) => ({ extension: { type: 'store.Crate', number } })),
      ...['parts.proto', 'none.proto'].map((file) => ({ file })),
    );

    const nameOf = (file: Buffer): string => file.toString('utf8', 2, 2 + file[1]!);
    expect(answers.map(({ found, refused }) => refused?.code ?? nameOf(found!.files[0]!))).toEqual([
      ...[5, 'store.proto', 'store.proto', 'parts.proto', 'parts.proto', 'google/rpc/error_details.proto'],
      ...['store.proto', 5, 'parts.proto', 5],
    ]);
    expect(await ask({ extended: 'store.Crate' })).toMatchObject([{ extensions: { numbers: [100] } }]);
  });
});

test('a GrpcMock shows that no health check came only if it has a stub for them', async () => {
  await using mock = await new GrpcMock('catalogue', 'docs/samples/catalogue.proto').start();
  const check = { operation: 'Health/Check' };

  for (const pattern of [check, { ...check, to: 'catalogue' }, { answers: check }])
    expect(() => expect(mock).not.toHaveMessage(pattern)).toThrow('answers Health/Check by itself');
  expect(mock).not.toHaveMessage({ operation: 'Watch' });

  mock.returnFor('Health/Check', stub().replyWith({ status: 'SERVING' }).optional());
  expect(mock).not.toHaveMessage(check);
});
