import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Interceptor, RSClient, Service } from 'choreo-rehearsal';
import { recorder, serve, SHELTER } from './rest-rig';

const BIG = '{"id":9007199254740993,"name":"9007199254740993","kind":"cat"}';

test('names operations and validates by the contract', async () => {
  await using service = await recorder(200, 'application/json', '{"id":1}');
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(new Service(SHELTER, { endpoint: `${service.url}/v1` }));
  await fetch(`${interceptor.url}/pets/1`);
  await fetch(`${interceptor.url}/owners`);
  await interceptor.trace.settled();

  expect(service.seen.map(({ url }) => url)).toEqual(['/v1/pets/1', '/v1/owners']);
  expect(interceptor.trace.messages).toMatchObject([
    { operation: 'getPet', path: { id: 1 }, violations: [] },
    { operation: 'getPet', violations: [{ path: 'body.name' }, { path: 'body.kind' }] },
    { operation: undefined, violations: [{ message: 'The contract has no path /owners.' }] },
    { status: 200 },
  ]);
});

test('publishes the contract, so that a client comes through it', async () => {
  await using service = await recorder(204);
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(new Service(SHELTER, { endpoint: service.url }));
  await new RSClient(interceptor.contractUrl).request('removePet', { path: { id: 1 } });
  expect(interceptor.trace.messages[0]?.operation).toBe('removePet');
});

test('records plain HTTP without a contract', async () => {
  await using service = await recorder(201, 'text/plain', 'made');
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(service.url);
  await fetch(`${interceptor.url}/orders?rush=1`, {
    method: 'POST',
    body: new URLSearchParams({ sku: 'a' }),
  });
  await interceptor.trace.settled();

  expect(interceptor.trace.messages).toMatchObject([
    { operation: 'POST /orders', query: { rush: '1' }, body: { value: { sku: 'a' } }, violations: [] },
    { status: 201, body: { value: 'made' } },
  ]);
});

test.each([SHELTER, undefined])('alters one field and leaves the others exact (%#)', async (contract) => {
  await using service = await recorder(200, 'application/json', BIG);
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(new Service(contract, { endpoint: service.url }));
  interceptor.on({ kind: 'response' }).alter('kind', 'dog');
  expect(await (await fetch(`${interceptor.url}/pets/1`)).text()).toBe(BIG.replace('cat', 'dog'));
});

test('altered XML keeps its root', async () => {
  await using service = await recorder(200, 'application/xml', '<pet id="1"><kind>cat</kind></pet>');
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(service.url);
  interceptor.on({ kind: 'response' }).alter('kind', 'dog');
  expect(await (await fetch(interceptor.url)).text()).toContain('<pet id="1"><kind>dog</kind></pet>');
});

test('fails a call with a declared status, or any other', async () => {
  await using service = await recorder();
  await using interceptor = new Interceptor();
  await interceptor.intercept().to(new Service(SHELTER, { endpoint: service.url }));
  interceptor.on({ operation: 'getPet' }).fail(404);
  interceptor.on({ operation: 'listPets' }).fail({ status: 503 });

  expect(await (await fetch(`${interceptor.url}/pets/1`)).json()).toEqual({ message: 'No such pet' });
  expect([(await fetch(`${interceptor.url}/pets`)).status, service.seen]).toEqual([503, []]);
});

test.each([false, true])(
  'streams a long response on as it comes (a fault waits for another call: %s)',
  async (hasFault) => {
    let stream: ServerResponse | undefined;
    await using service = await serve((_, response) => {
      stream = response.writeHead(200, { 'content-type': 'text/plain' });
      stream.flushHeaders();
    });
    await using interceptor = new Interceptor();
    await interceptor.intercept().to(service.url);
    if (hasFault) interceptor.on({ operation: 'GET /other', kind: 'response' }).drop();
    const reader = (await fetch(`${interceptor.url}/events`)).body?.getReader();

    // The service writes each piece only once the one before has arrived.
    for (const piece of ['a', 'b', 'c']) {
      stream?.write(piece);
      expect(Buffer.from((await reader?.read())?.value as Uint8Array).toString()).toBe(piece);
    }
    await once(stream?.end() as ServerResponse, 'finish');
    expect((await interceptor.trace.waitFor({ kind: 'response' })).body?.value).toBe('abc');
  },
);
