import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { loadContract, Trace, WSClient } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { failureOf, MILK, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const card = { number: '4111', password: 's3cret word' };
const trace = Trace.from([{ from: 'shop', to: 'store', operation: 'order', body: { card } }]);
const later = (): Promise<boolean> => Promise.resolve(false);

test.each<[string, () => unknown, string]>([
  ['an async function in a pattern', () => expect(trace).toHaveMessage({ body: { card: later } }), 'at once'],
  ['an async function in a partial', () => expect(trace.messages[0]).toMatchItem({ card: later }), 'at once'],
  ['an async filter', () => trace.filter(later as never), 'at once'],
  ['a status as text', () => expect(trace).not.toHaveMessage({ status: '500' as never }), 'such as 200'],
  ['a bare timeout', () => trace.waitFor({}, 500 as never), 'as an object with count, timeout'],
  ['a bare quiet time', () => trace.settled(500 as never), 'as an object with quietFor'],
  [
    'a bare seed',
    async () => (await loadContract(STORE)).operation('order').sample('request', 5 as never),
    'seed',
  ],
  ['headers in a Map', () => new WSClient(STORE, { headers: new Map() as never }), 'Object.fromEntries'],
  [
    'a URL object as endpoint',
    () => new WSClient(STORE, { endpoint: new URL('http://localhost') as never }),
    'href',
  ],
  ['a URL object as contract', () => new WSClient(pathToFileURL(STORE) as never), 'href'],
  ['a timeout as text', () => loadContract(STORE, { timeout: '5s' as never }), 'number of milliseconds'],
  [
    'a controller as signal',
    () => loadContract(STORE, { signal: new AbortController() as never }),
    'controller.signal',
  ],
  [
    'a bare origin',
    () => loadContract(STORE, { allowImportsFrom: 'http://localhost' as never }),
    'an array of origins',
  ],
  [
    'imports in a Map',
    () => new WSClient(STORE, { importMap: new Map() as never }),
    'a plain object of paths',
  ],
  ["a contract's text", () => loadContract(readFileSync(STORE, 'utf8')), 'save that to a file'],
  ["a contract's bytes", () => loadContract(readFileSync(STORE) as never), 'save that to a file'],
])('%s is refused', async (_, slip, advice) => {
  expect((await failureOf(slip)).message).toContain(advice);
});

test('an endpoint given as the contract gets the address with ?wsdl', async () => {
  const { url, wsdlUrl } = await rig.mock();
  await expect(loadContract(url)).rejects.toThrow(wsdlUrl);
});

describe('no secret is printed', () => {
  test('with a client', async () => {
    const security = { usernameToken: { username: 'ana', password: 's3cret' } };
    const client = new WSClient('http://ana:s3cret@localhost/?wsdl', {
      auth: { bearer: 's3cret' },
      security,
    });
    const { message } = await failureOf(() => expect(client.with({})).toBeUndefined());
    expect(message + inspect(client, { depth: 9 }) + JSON.stringify(client)).not.toContain('s3cret');
  });

  class Card {
    password = card.password;
  }
  test.each([card, new Card(), { password: [card.password] }])(
    'with a misplaced object',
    async (customer) => {
      const call = rig.client(await rig.mock()).request('order', { customer, lines: MILK });
      const { message } = await failureOf(call);
      expect(message).toContain('password: "[redacted]"');
      expect(message).not.toMatch(/s3cret| word/);
    },
  );

  test.each([expect.objectContaining(card), new Card()])(
    'with what was expected',
    async (expected: unknown) => {
      const { message } = await failureOf(() =>
        expect(trace).not.toHaveMessage({ body: { card: expected } }),
      );
      expect(message).toContain('Expected no message');
      expect(message).not.toContain('s3cret');
    },
  );
});
