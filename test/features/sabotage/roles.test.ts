import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  assertRole,
  Choreography,
  Role,
  Service,
  type ModelOptions,
  type RoleUnderTest,
  type RSClient,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { choreography, definitions, flows, save, task } from '../conformance/support/bpmn';
import { StoreRig } from '../../support/store-rig';

const rig = new StoreRig();
const json = (properties: object): object => ({
  description: '',
  content: {
    'application/json': { schema: { type: 'object', required: Object.keys(properties), properties } },
  },
});
const refusals = { 400: { description: '' }, 404: { description: '' } };
const parameters = [
  { name: 'orderId', in: 'path', required: true, schema: { type: 'string', pattern: '^[a-z]{8}$' } },
];
const CONTRACT = save(
  JSON.stringify({
    openapi: '3.0.3',
    paths: {
      '/orders/{orderId}': {
        get: { operationId: 'find', parameters, responses: { 204: { description: '' }, ...refusals } },
      },
      '/orders': {
        post: {
          operationId: 'place',
          requestBody: { required: true, ...json({ part: { type: 'string' } }) },
          responses: { 201: json({ id: { type: 'string' } }), ...refusals },
        },
      },
    },
  }),
);
const shop = new Role('B', CONTRACT);

/** It knows one order, whose id it gives out. */
async function shopService(broken: readonly string[] = []): Promise<Service> {
  const { url } = await rig.partner(({ url }) => {
    if (url !== '/orders')
      return { status: url === '/orders/abcdefgh' && !broken.includes('find') ? 204 : 404 };
    if (broken.includes('place')) return { status: 400 };
    return { status: 201, headers: { 'content-type': 'application/json' }, body: '{"id":"abcdefgh"}' };
  });
  return new Service({ endpoint: url });
}

describe('generated requests', () => {
  const generate = { runs: 5 };

  test('pass a service whose look-up knows only the ids that it gave out', async () => {
    await expect(await shopService()).toPlayRole(shop, { generate });
  });

  test('fail a service that refuses them all, whatever is allowed', async () => {
    const check = assertRole(shop, await shopService(['place', 'find']), {
      generate: { ...generate, allowRefused: ['place', 'find'] },
    });

    await expect(check).rejects.toThrow(
      /2 findings[^]*to place\n +It refused all 6 requests, which proves nothing.* 400/,
    );
  });

  test('fail a service that redirects them all, unless its contract has no other success', async () => {
    const { url } = await rig.partner({ status: 302, headers: { location: '/login' } });
    const check = (...statuses: number[]): Promise<void> => {
      const responses = Object.fromEntries(statuses.map((status) => [status, { description: '' }]));
      const paths = { '/home': { get: { operationId: 'home', responses } } };
      const role = new Role('B', save(JSON.stringify({ openapi: '3.0.3', paths })));
      const tests = ({ client }: RoleUnderTest<RSClient>): unknown => client.exchange('home', {});
      return assertRole(role, new Service({ endpoint: url }), { tests, generate });
    };

    await expect(check(200, 302)).rejects.toThrow(/1 finding[^]*It refused all 6 requests.* 302/);
    await check(302);
  });

  test('fail one operation that refuses them all, unless that is allowed', async () => {
    const service = await shopService(['find']);

    await expect(assertRole(shop, service, { generate })).rejects.toThrow(
      /1 finding[^]*to find\n +It refused all 7 requests[^]*generate.allowRefused/,
    );
    await assertRole(shop, service, { generate: { ...generate, allowRefused: ['find'] } });
  });

  test("pass an operation that a role's test has shown to work", async () => {
    const tests = ({ client }: RoleUnderTest<RSClient>): unknown =>
      client.request('find', { path: { orderId: 'abcdefgh' } });

    await assertRole(shop, await shopService(), { tests, generate: { ...generate, operations: ['find'] } });
  });

  test('are refused with a misspelt operation, or with none', async () => {
    const check = async (options: object): Promise<void> =>
      assertRole(shop, await shopService(), { generate: options });

    await expect(check({ operations: ['plase'] })).rejects.toThrow('Did you mean "place"?');
    await expect(check({ allowRefused: ['fnd'] })).rejects.toThrow('Did you mean "find"?');
    await expect(check({ operations: [] })).rejects.toThrow('no operation to call');
  });
});

describe('the protocol', () => {
  const file = save(
    definitions(
      choreography(
        task('deposit', 'A>B'),
        task('rest', 'A>B'),
        task('ship', 'B>C POST /ship'),
        flows('deposit rest ship'),
      ),
    ),
  );
  const operations = {
    deposit: { operation: 'POST /orders', body: { part: 'deposit' } },
    rest: { operation: 'place', body: { part: 'rest' } },
  };

  function check(shipsAfter: string, names: ModelOptions = {}, timeout = 20_000): Promise<void> {
    const service = new Service({
      env: { C: '${C.url}' },
      async start(env) {
        const server = createServer((request, response) => {
          void text(request).then(async (body) => {
            if (body.includes(shipsAfter)) await fetch(`${env.C}/ship`, { method: 'POST' });
            response
              .writeHead(body === '' ? 404 : 201, { 'content-type': 'application/json' })
              .end('{"id":"a"}');
          });
        });
        await once(server.listen(Number(env.PORT), '127.0.0.1'), 'listening');
        return () => server.close().closeAllConnections();
      },
    });
    const stage = new Choreography({ model: { file, operations, ...names }, roles: [shop, new Role('C')] });
    return assertRole(shop, service, { choreography: stage, protocol: { timeout } });
  }

  test('is kept by a service that ships after the second payment', () => check('rest'));

  test('is broken by one that never ships', async () => {
    await expect(check('never', {}, 300)).rejects.toThrow('it still owes: B -> C POST /ship');
  });

  test('is not checked with a partner that matches no role, or a call that it cannot have', async () => {
    await expect(check('rest', { roles: { C: 'Shipping' } })).rejects.toThrow(
      /participant "C" .* matches no role/,
    );
    await expect(check('rest', { operations: { ...operations, ship: 'ship' } })).rejects.toThrow(
      'matches no operation of "C". With no contract, a call goes by its method and path',
    );
  });
});
