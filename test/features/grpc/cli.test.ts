import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as grpc from '@grpc/grpc-js';
import { GrpcMock } from 'choreo-rehearsal';
import { rehearsal, serving } from '../cli/rehearsal';
import { readReport, useFolder } from '../report/reported-run';
import { afterTest, CATALOGUE, grpcJsServer } from './client-peers';

const folder = useFolder();

function written(name: string, text: string): string {
  const file = path.join(folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

async function served(...args: string[]): ReturnType<typeof serving> {
  const server = await serving(...args);
  afterTest(() => server.stop());
  return server;
}

test('describe tells the kinds of call, and diff finds a breaking change', async () => {
  const changed = readFileSync(CATALOGUE, 'utf8').replace('int32 cents', 'string cents');
  const [described, diff, bare] = await Promise.all([
    rehearsal(['describe', CATALOGUE]),
    rehearsal(['diff', CATALOGUE, written('changed.proto', changed)]),
    rehearsal(['describe', '127.0.0.1:1']),
  ]);

  expect(described.stdout.split('\n').filter((line) => /^\w/.test(line))).toEqual([
    'Catalogue (gRPC, 4 operations)',
    'Catalogue/GetProduct',
    'Catalogue/Watch  (answers with a stream)',
    'Catalogue/Restock  (takes a stream)',
    'Catalogue/Haggle  (streams both ways)',
  ]);
  expect(described.stdout).toMatch(/response frame: \{ "cents": \d+ \}/);
  expect(bare.stderr).toContain('Write http://127.0.0.1:1');
  expect(diff).toMatchObject({ code: 1, stdout: expect.stringContaining('cents') as string });
});

test('call makes each kind of call, and a status other than OK is a failure', async () => {
  const { url } = await grpcJsServer({
    Watch(call) {
      call.write({ cents: 1 }, () => call.emit('error', { code: grpc.status.ABORTED, details: 'Closed.' }));
    },
  });
  const call = (method: string, json: string, input?: string, ...flags: string[]) =>
    rehearsal(['call', CATALOGUE, method, json, '-e', url, ...flags], input);

  const [missing, restocked, haggled, watched] = await Promise.all([
    call('GetProduct', '{"id": 404}'),
    call('Restock', '-', '{"name": "tea"}\r\n\r\n{"name": "milk"}\r\n'),
    call('Haggle', '[{"cents": 1}, {"cents": 5}]'),
    call('Watch', '{}', '', '--json'),
  ]);

  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('NOT_FOUND: No such') as string });
  expect(restocked).toEqual({ code: 0, stdout: '{\n  "count": 2\n}\n', stderr: '' });
  expect(haggled).toEqual({ code: 0, stdout: '{"cents":2}\n{"cents":6}\n', stderr: '' });
  expect(watched.code).toBe(1);
  expect(
    watched.stdout
      .trim()
      .split('\n')
      .map((line): unknown => JSON.parse(line)),
  ).toMatchObject([
    { kind: 'event', body: { cents: 1 } },
    { kind: 'response', failed: true, body: { code: 'ABORTED' }, trailers: { 'grpc-status': '10' } },
  ]);
});

test('call hangs up on an endless stream when nobody reads it', async () => {
  const { url } = await grpcJsServer({
    Watch(call) {
      const timer = setInterval(() => call.write({ cents: 1 }), 5);
      call.on('cancelled', () => clearInterval(timer));
    },
  });
  const child = spawn(process.execPath, ['dist/rehearsal.js', 'call', CATALOGUE, 'Watch', '-e', url]);
  afterTest(() => child.kill());
  await once(child.stdout, 'data');
  child.stdout.destroy();

  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a mock with imports from two roots is called by reflection, with bytes in base64', async () => {
  written('one/key.proto', 'syntax = "proto3"; message Key { bytes id = 1; }');
  written('two/blob.proto', 'syntax = "proto3"; message Blob { bytes data = 1; }');
  const store = written(
    'api/store.proto',
    'syntax = "proto3"; import "key.proto"; import "blob.proto"; service Store { rpc Get(Key) returns (Blob); }',
  );
  const roots = ['one', 'two'].flatMap((root) => ['--import-path', path.join(folder, root)]);
  const [mock, rootless] = await Promise.all([served('mock', store, ...roots), rehearsal(['types', store])]);

  const called = await rehearsal(['call', mock.url, 'Get', '{"id": "AQI="}']);

  expect(rootless.stderr).toContain('On the command line, that is --import-path FOLDER.');
  expect(JSON.parse(called.stdout)).toEqual({ data: expect.stringMatching(/^[\w+/]+=*$/) as string });
  expect((await mock.stop()).stdout).toMatch(/Store\/Get \{ id: .*(0102|01 02|AQI=|2 bytes)/);
});

test('call keeps a long number a number', async () => {
  const meter = written(
    'meter.proto',
    `syntax = "proto3"; import "google/protobuf/struct.proto"; service Meter { rpc Put(M) returns (M); }
    message M { int64 id = 1; double level = 2; string name = 3; google.protobuf.Struct more = 4; }`,
  );
  const mock = await new GrpcMock('meter', meter, { fallback: 'sample' }).start();
  afterTest(() => mock.stop());
  const put = (json: string) => rehearsal(['call', meter, 'Put', json, '-e', mock.url]);

  const [sent, refused] = await Promise.all([
    put('{"id": 9007199254740993, "level": 0.10000000000000001, "more": {"a": 0.10000000000000001}}'),
    put('{"id": 9007199254740993.5, "name": 9007199254740993, "more": {"a": 9007199254740993}}'),
  ]);

  expect(sent.code).toBe(0);
  expect(mock.trace.filter({ kind: 'request' }).messages.map(({ body }) => body?.value)).toEqual([
    { id: '9007199254740993', level: 0.1, name: '', more: { a: 0.1 } },
  ]);
  expect(refused.stderr).toMatch(/id: must be an integer.*name: must be a string.*more\.a: must be/s);
});

test('what intercept records can be checked and reported', async () => {
  const { url } = await grpcJsServer();
  const [trace, report] = ['calls.jsonl', 'report.html'].map((name) => path.join(folder, name)) as [
    string,
    string,
  ];
  const edge = await served('intercept', url, '--contract', CATALOGUE, '--from', 'shop', '--out', trace);
  await Promise.all([
    rehearsal(['call', CATALOGUE, 'GetProduct', '{"id": 404}', '-e', edge.url]),
    rehearsal(['call', CATALOGUE, 'Watch', '{"id": 2}', '-e', edge.url]),
  ]);
  await edge.stop();
  const check = (name: string, label: object) => {
    const rules = written(`${name}.json`, JSON.stringify({ version: 1, rules: [{ name, never: label }] }));
    return rehearsal(['check', trace, '--rules', rules, '--contract', CATALOGUE]);
  };

  const [kept, broken, misspelt] = await Promise.all([
    check('kept', { operation: 'Watch', body: { cents: 3 } }),
    check('broken', { operation: 'Watch', body: { cents: 2 } }),
    check('misspelt', { operation: 'Restock', body: { nmae: 'tea' } }),
    rehearsal(['report', trace, '--out', report]),
  ]);

  expect([kept, broken, misspelt].map(({ code }) => code)).toEqual([0, 1, 2]);
  expect(misspelt.stderr).toContain('Did you mean "name"?');
  expect(JSON.stringify(readReport(report))).toContain('"failure":"NOT_FOUND"');
});

test('infer finds what a stream answers, and the mutants of its frames break that', async () => {
  const { url: endpoint } = await grpcJsServer({ Haggle: (call) => void call.pipe(call) });
  const system = {
    version: 1,
    roles: { catalogue: { contract: path.resolve(CATALOGUE) } },
    services: { catalogue: { endpoint } },
  };
  const files = ['--pairs', path.join(folder, 'pairs.jsonl'), '--out', path.join(folder, 'inferred.test.js')];
  const quick = '--cases 70 --faulty-cases 20 --generations 4 --population 60 --quiet-for 0'.split(' ');

  const { stdout } = await rehearsal([
    ...['infer', written('system.yaml', JSON.stringify(system)), 'Haggle', '--transform', 'shift:cents,1'],
    ...files,
    ...quick,
  ]);

  expect(stdout).toMatch(/followUp.output.cents.sum == /);
  expect(stdout).toContain('catalogue -> test Catalogue/Haggle frame: change cents');
});
