import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createClientAsync } from 'soap';
import { Trace } from 'choreo-rehearsal';
import { Kafka, Partitioners } from 'kafkajs';
import { Peer } from '../../support/peer';
import { envelope, send, SoapRig } from '../../support/soap-rig';
import { ORDERS_API, ORDERS_WSDL, rehearsal, serving } from './rehearsal';

const rig = new SoapRig();
const getStatus = (id: string): string =>
  envelope(`<getStatus xmlns="urn:example:orders"><orderId>${id}</orderId></getStatus>`);
const SHIPPED = envelope(
  '<getStatusResponse xmlns="urn:example:orders"><status>shipped</status></getStatusResponse>',
);
const traceFile = (): string => path.join(path.dirname(rig.files({ any: '' })), 'out.jsonl');

async function statusThrough(wsdlUrl: string): Promise<unknown> {
  const client = (await createClientAsync(wsdlUrl)) as unknown as {
    getStatusAsync(input: object): Promise<unknown[]>;
  };
  return (await client.getStatusAsync({ orderId: 7 }))[0];
}

describe('mock', () => {
  test('prints its URL first, serves another stack, and ends cleanly on Ctrl-C', async () => {
    const mock = rig.stopping(await serving('mock', ORDERS_WSDL));
    expect(mock.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/Orders$/);
    expect(await statusThrough(`${mock.url}?wsdl`)).toEqual({
      status: expect.stringMatching(/^(open|shipped)$/) as string,
    });
    const { code, stdout } = await mock.stop('SIGINT');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/\n.*getStatus.*orderId: 7.*\n.*status/)]);
  });

  test("serves an OpenAPI document's examples, and with --strict refuses what is invalid", async () => {
    const mock = rig.stopping(await serving('mock', ORDERS_API, '--strict', '--json'));
    const { url, contractUrl } = JSON.parse(mock.url) as { url: string; contractUrl: string };
    expect(JSON.parse((await send(new URL('orders/7', url).href)).text)).toEqual({
      id: 7,
      sku: 'TEA-1',
      status: 'open',
    });
    expect((await send(new URL('orders/x', url).href)).status).toBe(400);
    expect((await rehearsal(['call', contractUrl, 'listOrders'])).code).toBe(0);
    const lines = (await mock.stop()).stdout.trim().split('\n');
    expect(JSON.parse(lines[1]!)).toMatchObject({ kind: 'request', operation: 'getOrder' });
  });

  test('answers events for an AsyncAPI document, behind a broker of its own', async () => {
    const contract = 'docs/samples/bank.asyncapi.yaml';
    const mock = rig.stopping(await serving('mock', contract));
    await using shop = await Peer.connect(mock.url, 'shop', 'limits/answers');
    await shop.publish('limits/questions', '{"ref":"q-1","account":"a"}');
    await shop.untilReceived(1);

    expect(JSON.parse(shop.texts[0]!)).toMatchObject({ ref: 'q-1', limit: expect.any(Number) as number });
    expect((await mock.stop()).stdout).toContain('getLimit');
    expect((await rehearsal(['mock', contract, '--path', '/'])).stderr).toContain('--path is for HTTP');
    expect((await rehearsal(['mock', ORDERS_API, '--broker', mock.url])).stderr).toContain(
      '--broker is for events',
    );
  });

  test("takes events on the embedded Kafka, if the document's servers speak it", async () => {
    const contract = 'test/features/kafka/choreography/fixtures/billing.asyncapi.yaml';
    const mock = rig.stopping(await serving('mock', contract));
    const kafka = new Kafka({ brokers: [new URL(mock.url).host] });
    const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
    await producer.connect();
    await producer.send({ topic: 'orders', messages: [{ value: '{"id":1,"items":2}' }] });
    await producer.disconnect();

    expect((await mock.stop()).stdout).toMatch(/-> Billing order event/);
  });

  test('names a port that is taken', async () => {
    const { port } = new URL((await rig.partner({})).url);
    const { code, stderr } = await rehearsal(['mock', ORDERS_WSDL, '--port', port]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`${port}.*in use`))]);
  });
});

describe('intercept', () => {
  test('records a SOAP service to a file, which a mock can replay', async () => {
    const out = traceFile();
    const service = await rig.partner({ body: SHIPPED });
    const interceptor = rig.stopping(
      await serving('intercept', service.url, '--contract', ORDERS_WSDL, '--from', 'shop', '--out', out),
    );
    expect((await send(interceptor.url, getStatus('7'), { authorization: 'Bearer hunter2' })).text).toBe(
      SHIPPED,
    );
    expect(service.seen[0]?.headers.authorization).toBe('Bearer hunter2');
    expect((await interceptor.stop()).code).toBe(0);

    expect(readFileSync(out, 'utf8')).not.toContain('hunter2');
    expect((await Trace.load(out)).messages.map(({ from, to, body }) => [from, to, body?.value])).toEqual([
      ['shop', 'Orders', { orderId: 7 }],
      ['Orders', 'shop', { status: 'shipped' }],
    ]);
    const mock = rig.stopping(await serving('mock', ORDERS_WSDL, '--replay', out));
    expect(await statusThrough(`${mock.url}?wsdl`)).toEqual({ status: 'shipped' });
    expect((await send(mock.url, getStatus('8'))).status).toBe(500);
  });

  test.each([
    [ORDERS_WSDL, '?wsdl', 'getStatus', '7'],
    [ORDERS_API, '/openapi.json', 'getOrder', '{"path": {"id": 7}}'],
  ])(
    'finds the service from the URL of %s, and publishes the contract as its own',
    async (contract, suffix, operation, json) => {
      const documentOf = (url: string): string => url.replace(/\/$/, '') + suffix;
      const mock = rig.stopping(await serving('mock', contract));
      const interceptor = rig.stopping(await serving('intercept', documentOf(mock.url)));
      expect((await rehearsal(['call', documentOf(interceptor.url), operation, json])).code).toBe(0);
      for (const server of [interceptor, mock]) expect((await server.stop()).stdout).toContain(operation);
    },
  );

  test('records plain HTTP, and a kill loses nothing that had passed', async () => {
    const out = traceFile();
    const service = await rig.partner({
      headers: { 'content-type': 'application/json' },
      body: '{"card":"visa"}',
    });
    const interceptor = rig.stopping(
      await serving('intercept', service.url, '--out', out, '--redact', 'card'),
    );
    for (const page of ['first', 'second']) await send(new URL(page, interceptor.url).href);
    await interceptor.stop('SIGKILL');
    const [request, reply] = (await Trace.load(out)).messages;
    expect([request?.operation, reply?.status]).toEqual(['GET /first', 200]);
    expect(readFileSync(out, 'utf8')).not.toContain('visa');
  });

  test('names a contract that it cannot fetch, having sent the headers given', async () => {
    const { url, seen } = await rig.partner({ status: 404 });
    const { code, stderr } = await rehearsal(['intercept', `${url}/shop?wsdl`, '-H', 'X-Key: 1']);
    expect([code, stderr, seen[0]?.headers['x-key']]).toEqual([
      2,
      expect.stringMatching(/shop\?wsdl.*404/),
      '1',
    ]);
  });
});

describe('--out', () => {
  test('does not overwrite what is not a trace', async () => {
    const text = readFileSync(ORDERS_WSDL, 'utf8');
    const wsdl = rig.files({ 'orders.wsdl': text });
    const { code, stderr } = await rehearsal(['mock', wsdl, '--out', wsdl]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('is not a trace file')]);
    expect(readFileSync(wsdl, 'utf8')).toBe(text);
  });

  test('replaces an earlier recording, but not the one that is replayed', async () => {
    const file = traceFile();
    await Trace.from([{ from: 'shop', to: 'Orders', operation: 'getStatus' }]).save(file);
    expect((await rehearsal(['mock', ORDERS_WSDL, '--replay', file, '--out', file])).code).toBe(2);
    expect((await Trace.load(file)).messages).toHaveLength(1);
    const mock = await serving('mock', ORDERS_WSDL, '--out', file);
    await fetch(mock.url, { method: 'POST', body: 'new' });
    await mock.stop();
    expect((await Trace.load(file)).messages.map(({ from }) => from)).not.toContain('shop');
  });
});
