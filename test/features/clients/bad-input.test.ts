import http from 'node:http';
import {
  ConnectionError,
  ContractError,
  loadContract,
  ProtocolError,
  UsageError,
  ValidationError,
  WSClient,
  type ClientOptions,
} from 'choreo-rehearsal';
import { envelope, type Canned } from '../../support/soap-rig';
import { failureOf, priceReply, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

test('a missing contract is named, with the near file', async () => {
  const error = await failureOf(new WSClient(STORE.replace('store.', 'stor.')).request('getPrice'));
  expect(error).toBeInstanceOf(ContractError);
  expect(error.message).toMatch(/stor\.wsdl: no such file\. Did you mean "store\.wsdl"\?$/);
});

test('a malformed contract is named, with the line', async () => {
  const file = rig.files({ 'bad.wsdl': '<definitions>\n<types>\n</definitions>' });
  await expect(new WSClient(file).request('getPrice')).rejects.toThrow(`${file}:3: `);
});

test.each<[string, unknown[], new (...args: never[]) => Error, RegExp]>([
  ['getPrise', [], UsageError, /no operation "getPrise".*Did you mean "getPrice"\?/],
  ['getPrice', [{ nmae: 'milk' }], ValidationError, /nmae: .*Did you mean "name"\?/],
  ['getPrice', [], ValidationError, /name: .*(missing|required)/],
  ['getPrice', ['milk', 2], UsageError, /name/],
  ['order', ['Ana', [{ name: 'milk', quantity: 'two' }]], ValidationError, /lines\[0\]\.quantity: .*"two"/],
  ['getPrice', [Promise.resolve('milk')], ValidationError, /name: /],
])('%s with %j is refused before anything is sent', async (operation, args, type, words) => {
  const partner = await rig.partner({});
  const error = await failureOf(rig.client(partner).request(operation, ...args));
  expect(error).toBeInstanceOf(type);
  expect(error.message).toMatch(words);
  expect(partner.seen).toEqual([]);
});

test.each<[unknown, string]>([
  [{ endpont: 'http://127.0.0.1' }, 'WSClient has no option "endpont". Did you mean "endpoint"?'],
  [{ endpoint: 'localhost:80' }, 'endpoint must be an http:// or https:// URL, not "localhost:80".'],
  [{ timeout: '5s' }, "timeout must be a number of milliseconds, 0 or more, not '5s'."],
  [{ headers: { a: 'b\r\nc: d' } }, 'The header "a" holds a line break'],
  [{ port: 8080 }, 'A TCP port goes in the endpoint URL.'],
  [{ auth: { user: 'a' } }, 'auth must be { username, password } or { bearer }'],
  [{ auth: 'a:b' }, 'auth must be { username, password } or { bearer }'],
  [{ signal: new AbortController() }, 'signal must be an AbortSignal'],
  [{ limits: { maxBody: 1 } }, 'limits has no option "maxBody"'],
  ['http://127.0.0.1', 'WSClient takes its options as an object'],
])('the options %j are refused at once', (options, words) => {
  expect(() => new WSClient(STORE, options as ClientOptions)).toThrow(words);
});

test('an address in a file that is not on this machine is not called unasked', async () => {
  const client = new WSClient(await loadContract(STORE), { signal: AbortSignal.abort() });
  await expect(client.request('getPrice', 'milk')).rejects.toThrow(
    "names http://store.invalid/store, which is not on this machine and may be production. Pass the address to call as endpoint, or endpoint: 'contract'",
  );
  expect(client.trace.length).toBe(0);
});

test('a refused connection says so, points at the caller, and is recorded', async () => {
  const server = await rig.closedServer();
  const client = rig.client(server);
  async function askForMilk(): Promise<void> {
    await client.request('getPrice', 'milk');
  }
  const error = await failureOf(askForMilk());
  expect(error).toBeInstanceOf(ConnectionError);
  expect(error.message).toContain(`${server.url} refused the connection: nothing is listening there.`);
  expect(error.stack).toContain('askForMilk');
  expect(client.trace.messages).toMatchObject([{ outcome: 'failed' }]);
});

test.each([
  ['', 'closed the connection before its reply was complete.'],
  ['HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n<e', 'closed the connection before its reply was complete.'],
  ['220 mail ready\r\n', 'did not answer in HTTP'],
])('the answer %j is a connection error', async (bytes, words) => {
  const url = await rig.listen(http.createServer(({ socket }) => socket.end(bytes)));
  const error = await failureOf(rig.client({ url }).request('getPrice', 'milk'));
  expect(error).toBeInstanceOf(ConnectionError);
  expect(error.message).toContain(words);
});

test.each<[Canned, RegExp]>([
  [
    { status: 502, headers: { 'content-type': 'text/html' }, body: '<h1>Bad Gateway</h1>' },
    /HTTP 502 \(text\/html\).*It begins "<h1>Bad/s,
  ],
  [{ body: '{"price":1}' }, /not a SOAP reply.*It begins/s],
  [{ body: priceReply().slice(0, -9) }, /not a SOAP reply.*line 1/],
  [{ body: '' }, /HTTP 200.*not a SOAP reply/],
  [{ status: 401 }, /Give credentials with the auth option/],
  [{ status: 307, headers: { location: '/moved' } }, /HTTP 307.*It redirects to \/moved/],
  [{ status: 500, body: envelope('') }, /HTTP 500/],
  [{ headers: { 'content-encoding': 'gzip' }, body: priceReply() }, /not valid gzip/],
])('the reply %j is not SOAP', async (canned, words) => {
  const error = await failureOf(rig.client(await rig.partner(canned)).request('getPrice', 'milk'));
  expect(error).toBeInstanceOf(ProtocolError);
  expect(error.message).toMatch(words);
});
