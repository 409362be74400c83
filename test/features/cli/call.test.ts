import { once } from 'node:events';
import { createServer } from 'node:http2';
import { Item } from 'choreo-rehearsal';
import { echoWsdl } from '../../support/small-wsdl';
import { envelope, SoapRig } from '../../support/soap-rig';
import { element } from '../xsd/schema-text';
import { ORDERS_API, ORDERS_WSDL, rehearsal } from './rehearsal';

const rig = new SoapRig();
const JSON_TYPE = { 'content-type': 'application/json' };
const status = (text: string): { body: string } => ({
  body: envelope(
    `<getStatusResponse xmlns="urn:example:orders"><status>${text}</status></getStatusResponse>`,
  ),
});
const sentIn = (request: { body: Buffer } | undefined): unknown =>
  Item.fromXml(String(request?.body)).getChild('Body').value;

describe('SOAP', () => {
  test.each([
    ['an object', '{"orderId": 9007199254740993}', ''],
    ['fields in order', '[9007199254740993]', ''],
    ['standard input', '-', '9007199254740993\n'],
  ])('sends %s, with its number exact, and prints the reply', async (_, json, input) => {
    const { url, seen } = await rig.partner(status('open'));
    const ended = await rehearsal(
      ['call', ORDERS_WSDL, 'getStatus', json, '-e', url, '-H', 'X-Id: 1', '--bearer', 't'],
      input,
    );
    expect(ended).toEqual({ code: 0, stdout: '{\n  "status": "open"\n}\n', stderr: '' });
    expect(sentIn(seen[0])).toEqual({ getStatus: { orderId: '9007199254740993' } });
    expect(seen[0]?.headers).toMatchObject({
      soapaction: '"getStatus"',
      'x-id': '1',
      authorization: 'Bearer t',
    });
  });

  test('refuses an invalid request, unless it is meant', async () => {
    const { url, seen } = await rig.partner(status('open'));
    const args = ['call', ORDERS_WSDL, 'getStatus', '{"orderID": 1}', '-e', url];
    const { code, stderr } = await rehearsal(args);
    expect(stderr).toMatch(/orderID: is not a field here\. Did you mean "orderId"\?[^]*--no-validate/);
    expect([code, seen]).toEqual([2, []]);
    expect((await rehearsal([...args, '--no-validate'])).code).toBe(0);
    expect(sentIn(seen[0])).toEqual({ getStatus: { orderID: '1' } });
  });

  test('takes back from a file what describe shows, bytes included', async () => {
    const wsdl = rig.files({ 'a.wsdl': echoWsdl(element('file', 'base64Binary') + element('n', 'int')) });
    const { url } = await rig.partner(({ body }) => ({ body }));
    const { operations } = JSON.parse((await rehearsal(['describe', wsdl, '--json'])).stdout) as {
      operations: [{ request: unknown }];
    };
    const file = rig.files({ 'request.json': `\uFEFF${JSON.stringify(operations[0].request)}` });
    expect(JSON.parse((await rehearsal(['call', wsdl, 'echo', `@${file}`, '-e', url])).stdout)).toEqual(
      operations[0].request,
    );
  });

  test('fills in the rest with --sample, and tells of a reply that breaks the contract', async () => {
    const { url, seen } = await rig.partner(status('lost'));
    const { code, stderr } = await rehearsal(['call', ORDERS_WSDL, 'getStatus', '--sample', '-e', url]);
    expect(sentIn(seen[0])).toEqual({ getStatus: { orderId: expect.stringMatching(/^\d+$/) as string } });
    expect([code, stderr]).toEqual([0, expect.stringContaining('status: must be one of "open", "shipped"')]);
  });

  test('prints a fault, and fails', async () => {
    const detail =
      '<detail><UnknownOrder xmlns="urn:example:orders"><orderId>1</orderId></UnknownOrder></detail>';
    const { url } = await rig.partner({
      status: 500,
      body: envelope(
        `<e:Fault><faultcode>e:Client</faultcode><faultstring>No such order</faultstring>${detail}</e:Fault>`,
      ),
    });
    const { code, stdout, stderr } = await rehearsal([
      'call',
      ORDERS_WSDL,
      'getStatus',
      '1',
      '-e',
      url,
      '--json',
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      kind: 'fault',
      status: 500,
      body: { name: 'UnknownOrder', detail: { orderId: 1 } },
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining('No such order')]);
  });

  test('fails when the answer is no SOAP', async () => {
    const { url } = await rig.partner({ status: 401, body: 'Who are you?' });
    const { code, stderr } = await rehearsal(['call', ORDERS_WSDL, 'getStatus', '1', '-e', url]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/HTTP 401[^]*--user NAME:PASSWORD or --bearer TOKEN/),
    ]);
  });
});

describe('REST', () => {
  test('sends a body, and prints the reply with its numbers exact', async () => {
    const { url, seen } = await rig.partner({
      status: 201,
      headers: JSON_TYPE,
      body: '{"id":1,"sku":"TEA-1","code":9007199254740993}',
    });
    const { code, stdout } = await rehearsal([
      'call',
      ORDERS_API,
      'placeOrder',
      '{"body": {"sku": "TEA-1"}}',
      '-e',
      url,
    ]);
    expect([code, JSON.parse(stdout)]).toEqual([0, { id: 1, sku: 'TEA-1', code: '9007199254740993' }]);
    expect([seen[0]?.url, String(seen[0]?.body)]).toEqual(['/orders', '{"sku":"TEA-1"}']);
  });

  test('prints an error status, and fails', async () => {
    const { url, seen } = await rig.partner({ status: 404, headers: JSON_TYPE, body: '{"reason":"gone"}' });
    const { code, stdout, stderr } = await rehearsal([
      'call',
      ORDERS_API,
      'getOrder',
      '{"path": {"id": 7}}',
      '-e',
      `${url}/v1`,
    ]);
    expect([code, JSON.parse(stdout), stderr, seen[0]?.url]).toEqual([
      1,
      { reason: 'gone' },
      'rehearsal: getOrder answered HTTP 404.\n',
      '/v1/orders/7',
    ]);
  });
});

test('--http2 reaches a service that speaks nothing else', async () => {
  const server = createServer((request, response) => {
    response.writeHead(200, { 'content-type': 'text/xml' }).end(status(request.httpVersion).body);
  });
  rig.stopping({ stop: () => server.close() });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = ['call', ORDERS_WSDL, 'getStatus', '1', '-e', `http://127.0.0.1:${server.address().port}`];
  expect(JSON.parse((await rehearsal([...args, '--http2'])).stdout)).toEqual({ status: '2.0' });
  expect((await rehearsal(args)).code).not.toBe(0);
});
