import { readFileSync } from 'node:fs';
import path from 'node:path';
import { GrpcClient, GrpcMock, MockResponse, toMermaid, Trace, writeReport } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { mergeSightings } from '../../../packages/surface/report/src/gathering/merge-sightings';
import { readReport, useFolder } from '../report/reported-run';
import { CATALOGUE, gather, grpcJsServer } from './client-peers';

const folder = useFolder();

async function someCalls(): Promise<Trace> {
  const { url } = await grpcJsServer();
  await using client = new GrpcClient(CATALOGUE, { endpoint: url, from: 'shop', to: 'catalogue' });
  await client.exchange('GetProduct', { id: 7 });
  await client.exchange('GetProduct', { id: 404 });
  await gather(client.stream('Haggle', [{ cents: 5 }]));
  return client.trace;
}

test('the report shows a failed call with its code and trailers, and the bodies of frames', async () => {
  const trace = await someCalls();

  const file = await writeReport(path.join(folder, 'report.html'), { traces: { calls: trace } });

  const messages = readReport(file).flatMap(({ sequences = [] }) => sequences.flatMap((one) => one.messages));
  expect(messages.map(({ kind, failure, preview }) => [kind, failure, preview])).toEqual([
    ['request', undefined, '{ id: 7 }'],
    ['response', undefined, expect.stringContaining('name: "tea"')],
    ['request', undefined, '{ id: 404 }'],
    ['response', 'NOT_FOUND', expect.stringContaining('No such thé.')],
    ['request', undefined, ''],
    ['frame', undefined, '{ cents: 5 }'],
    ['frame', undefined, '{ cents: 6 }'],
    ['response', undefined, ''],
  ]);
  expect(messages[3]?.trailers).toContainEqual(['grpc-status', '5']);
  expect(toMermaid(trace)).toContain('p2-->>p1: Catalogue/GetProduct [NOT_FOUND]');
});

test('a call that a client and a mock both recorded is drawn once', async () => {
  await using mock = await new GrpcMock('catalogue', CATALOGUE).start();
  mock.returnFor('GetProduct', new MockResponse().replyWith({ id: 7 }));
  mock.returnFor('Restock', new MockResponse().replyWith({ count: 2 }));
  await using client = new GrpcClient(CATALOGUE, { endpoint: mock.url });
  await client.request('GetProduct', { id: 7 });
  await client.request('Restock', [{ id: 1 }, { id: 2 }]);

  const sightings = [...client.trace, ...mock.trace].sort((one, other) => one.time - other.time);

  expect(mergeSightings(sightings).map((passage) => passage.sightings.length)).toEqual([2, 2, 2, 2, 2, 2]);
});

test('spans tell a call by the rpc attributes, and give its failure and its frames back', async () => {
  const [file, again] = [path.join(folder, 'spans.json'), path.join(folder, 'again.json')];
  await (await someCalls()).save(file, { format: 'otlp' });
  await (await Trace.load(file)).save(again, { format: 'otlp' });

  const trace = await Trace.load(again);

  const attributes = Object.entries({
    'rpc.system.name': 'grpc',
    'rpc.method': 'shop.Catalogue/GetProduct',
    'rpc.response.status_code': 'NOT_FOUND',
  });
  for (const [key, stringValue] of attributes)
    expect(readFileSync(again, 'utf8')).toContain(JSON.stringify({ key, value: { stringValue } }));
  expect(trace).toHaveMessage({ operation: 'GetProduct', kind: 'fault' }, 1);
  expect(trace).toHaveMessage({ operation: 'shop.Catalogue/Haggle', stream: {} }, 2);
  expect(toMermaid(trace)).toContain('Catalogue/GetProduct [NOT_FOUND]');
});
