import { Choreography, MockResponse, Role, Trace, type RSClient, type RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { serviceOf, SHELTER } from '../../support/small-system';

const templateOf = (operation: string): unknown => Trace.from([{ operation }]).messages[0]?.template;

test.each(
  [
    ['17', '8f3a6c1e-2b4d-4e6f-8a9b-0c1d2e3f4a5b', '507f1f77bcf86cd799439011', '01ARZ3NDEKTSV4RRFFQ69G5FAV'],
    ['order-17', 'ch_3MmlLrLkdIwHu7ix0snN0B15', 'V1StGXR8_Z5jdHi6B-myT', '2026-01-31', 'ana%40shop.example'],
  ].flat(),
)('%s is an id', (id) => {
  expect(templateOf(`PUT /charges/${id}/refunds`)).toBe('PUT /charges/{id}/refunds');
});

test.each([
  'v1',
  'v2beta1',
  'oauth2',
  'sha256',
  'i18n',
  'feed',
  'getAllOpenOrdersByCustomerId',
  'index.html',
])('%s is no id', (word) => expect(templateOf(`GET /api/${word}`)).toBe(`GET /api/${word}`));

test.each([
  ['orders/17/paid', 'orders/{id}/paid'],
  ['orders.17.paid.v2', 'orders.{id}.paid.v2'],
])('the topic %s has a template too', (operation, template) => {
  expect(templateOf(operation)).toBe(template);
  expect(Trace.from([{ kind: 'event', operation }])).toHaveMessage({ operation: template });
});

test.each(['17:cancel', '17.json'])('%s is an id and a word', (step) => {
  expect(templateOf(`POST /orders/${step}`)).toBe(`POST /orders/{id}${step.slice(2)}`);
});

test('a hole takes one step of a path, whatever it looks like', () => {
  const trace = Trace.from([{ operation: 'GET /users/ana' }, { operation: 'GET /users/ana/orders' }]);

  expect(trace).toHaveMessage({ operation: 'get /users/{name}' }, 1);
  expect(trace).toHaveMessage({ operation: 'GET /users/ana' }, 1);
  expect(trace).toHaveMessage({ operation: 'GET /users/{name}', path: { name: 'ana' } }, 1);
  expect(trace).not.toHaveMessage({ operation: 'GET /u.ers/{name}' });
});

describe('routes', () => {
  const routes = ['GET /products/{sku}', 'GET /products/new', 'GET /reports/2026'];

  test.each([
    ['a service', [serviceOf('catalogue')]],
    ['a mock', []],
  ])('name the calls to %s', async (_, services) => {
    await using run = await new Choreography({
      roles: [new Role('catalogue', undefined, { routes })],
      services,
    }).enact();
    if (services.length === 0)
      run.mock<RSMock>('catalogue').returnFor('GET /{kind}/{name}', new MockResponse());

    for (const path of ['/products/teapot', '/products/new', '/reports/2026', '/orders/17'])
      expect((await run.client<RSClient>('catalogue').get(path)).status).toBe(200);

    expect(run.trace.filter({}).messages.map(({ template }) => template)).toEqual([
      ...routes,
      'GET /orders/{id}',
    ]);
    expect(run).toHaveMessage({ operation: 'GET /products/{sku}', path: { sku: 'teapot' } }, 1);
    expect(run).toHaveMessage({ operation: 'GET /products/{id}' }, 1);
    expect(run).toHaveMessage({ operation: 'GET /products/teapot' }, 1);
  });

  test('a star that is really in a path is no slip for braces', async () => {
    await using run = await new Choreography({
      roles: [new Role('search')],
      services: [serviceOf('search')],
    }).enact();
    await run.client<RSClient>('search').get('/logs-*/count');

    expect(run).toHaveMessage({ operation: 'GET /logs-*/count' }, 1);
    expect(run).not.toHaveMessage({ operation: 'GET /logs-*/count', kind: 'fault' });
  });

  test.each([
    [undefined, ['/products/{sku}'], 'a route is a method and a path'],
    [undefined, ['GET /products/:sku'], 'with each id in braces'],
    [undefined, ['GET  /products/:sku'], 'with each id in braces'],
    [undefined, ['GET /products/:{sku}'], 'with each id in braces'],
    [undefined, ['M-SEARCH /products/*'], 'with each id in braces'],
    [undefined, ['GET /products/*'], 'with each id in braces'],
    [undefined, ['GET /products/<sku>'], 'with each id in braces'],
    [undefined, ['GTE /products/{sku}'], 'there is no method "GTE". Did you mean "GET"?'],
    [undefined, ['GET /products/${sku}'], 'with each id in braces'],
    [undefined, 'GET /products', 'expected a list'],
    [SHELTER, routes, 'its contract has its routes already'],
  ])('with the contract %s, %j is refused', (contract, given, wording) => {
    const roles = [new Role('catalogue', contract, { routes: given as string[] })];

    expect(() => new Choreography({ roles })).toThrow(wording);
  });
});
