import { readFileSync } from 'node:fs';
import { Interceptor, loadContract, WSClient, type ClientOptions } from 'choreo-rehearsal';
import type { Canned, Seen } from '../../support/soap-rig';
import { failureOf, priceReply, STORE, StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const WSDL = readFileSync(STORE, 'utf8').replaceAll('http://store.invalid/store', '/store');

function guarded(authorization: string): (request: Seen) => Canned {
  return ({ url, headers }) =>
    headers.authorization !== authorization
      ? { status: 401 }
      : { body: url.endsWith('?wsdl') ? WSDL : priceReply() };
}

test.each<[ClientOptions, string, string]>([
  [{ auth: { username: 'zé', password: 'a:b' } }, '', 'Basic esOpOmE6Yg=='],
  [{}, 'z%C3%A9:a%3Ab@', 'Basic esOpOmE6Yg=='],
  [{ auth: { bearer: 'abc' } }, '', 'Bearer abc'],
])('%j%s authenticates both the fetch and the call', async (options, inUrl, authorization) => {
  const partner = await rig.partner(guarded(authorization));
  await using client = new WSClient(`${partner.url.replace('//', `//${inUrl}`)}/store?wsdl`, options);
  expect((await client.request('getPrice', 'milk')).value).toEqual({ price: 4.5 });
  expect(partner.seen).toHaveLength(2);
});

test('with() keeps the credentials, unless it replaces or clears them', async () => {
  const partner = await rig.partner({ body: priceReply() });
  const client = rig.client(partner, { auth: { bearer: 'abc' } });

  for (const change of [{ timeout: 9000 }, { auth: { bearer: 'xyz' } }, { auth: undefined }])
    await client.with(change).request('getPrice', 'milk');

  expect(partner.seen.map(({ headers }) => headers.authorization)).toEqual([
    'Bearer abc',
    'Bearer xyz',
    undefined,
  ]);
});

test('a refused fetch names the option, and not the password', async () => {
  const { url } = await rig.partner(guarded('Bearer abc'));
  const { message } = await failureOf(loadContract(`${url.replace('//', '//ana:hush@')}/store?wsdl`));
  expect(message).toMatch(/401.*auth/);
  expect(message).not.toContain('hush');
});

test("an interceptor's auth fetches the contract, and is not added to calls", async () => {
  const partner = await rig.partner(guarded('Bearer abc'));
  await using interceptor = new Interceptor({ auth: { bearer: 'abc' } });
  await interceptor.intercept().to(`${partner.url}/store?wsdl`);
  expect((await rig.client(interceptor).exchange('getPrice', 'milk')).status).toBe(401);
});

test('cookies are kept by path, until they expire or the client is reset', async () => {
  const cookies = [['a=1', 'b=2; Path=/elsewhere', 'c=3'], ['c=; Max-Age=0']];
  const partner = await rig.partner(() => ({
    headers: { 'set-cookie': cookies.shift() ?? ['d=4'] },
    body: priceReply(),
  }));
  const client = rig.client(partner);
  const forgetful = rig.client(partner, { cookies: false });
  for (const caller of [client, client.with({ headers: { cookie: 'own=0' } }), client, forgetful, forgetful])
    await caller.request('getPrice', 'milk');
  client.reset();
  await client.request('getPrice', 'milk');
  const sent = partner.seen.map(({ headers }) => headers.cookie ?? '');
  expect(sent).toEqual(['', 'own=0; a=1; c=3', 'a=1', '', '', '']);
});

describe('a redirect of the contract', () => {
  test.each([301, 302, 303, 307, 308])('by %d is followed', async (status) => {
    const { url } = await rig.partner((seen) =>
      seen.url === '/new' ? { body: WSDL } : { status, headers: { location: 'new' } },
    );
    expect((await loadContract(`${url}/old`)).name).toBe('Store');
  });

  test('in a loop ends', async () => {
    const { url } = await rig.partner({ status: 302, headers: { location: '/again' } });
    await expect(loadContract(url)).rejects.toThrow('redirect');
  });

  test("to another origin needs the user's say, and gets no credentials", async () => {
    const other = await rig.partner({ body: WSDL });
    const { url } = await rig.partner({ status: 302, headers: { location: other.url } });
    await expect(loadContract(url)).rejects.toThrow('allowImportsFrom');
    await loadContract(url, { auth: { bearer: 'abc' }, allowImportsFrom: [other.url] });
    expect(other.seen.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});
