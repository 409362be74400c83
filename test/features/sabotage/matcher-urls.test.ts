import { Broker, MockResponse, RSMock, type MessagePattern } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { call, SHELTER } from '../../support/small-system';
import { expectAbsent, expectRefused } from './absences';

let shelter: RSMock;

describe.each([SHELTER, undefined])('a url, with the contract %s', (contract) => {
  beforeAll(async () => {
    shelter = contract
      ? new RSMock('shelter', contract, { fallback: 'sample' })
      : new RSMock('shelter').returnFor('GET /pets/{id}', new MockResponse());
    await shelter.start();
    await call(`${shelter.url}/pets/7?b=2&a=1&token=hushabye`, 'GET');
  });
  afterAll(() => shelter.stop());

  test.each([
    '/pets/7',
    'pets/7',
    '/pets/{id}',
    '/pets/:id',
    '/pest/7',
    '/pets/7/',
    '/shelter/pets/7',
    '/shelter/pets/*',
    'http://shelter.example/pets/7',
    '/shelter/pets/7?a=1&b=2&token=hushabye',
  ])('%s is refused', (url) =>
    expectRefused(shelter, { url }, `Write operation: "${contract ? 'getPet' : 'GET /pets/{id}'}"`),
  );

  test.each<MessagePattern>([
    { url: '/shelter/pets/8' },
    { url: '/shelter/pets' },
    { url: '/shelter/pets/7?a=2' },
    { url: '/pets/7', method: 'DELETE' },
    { url: /^\/pets\/7/ },
  ])('%j is absent', (pattern) => expectAbsent(shelter, pattern));

  test('the whole one is found, and its secret is not in the refusal', () => {
    expect(shelter).toHaveMessage({ url: '/shelter/pets/7?b=2&a=1&token=hushabye' }, 1);
    expectRefused(shelter, { url: '/pets/7' }, '"/shelter/pets/7?b=2&a=1&token=[redacted]"');
  });
});

test("an event's url is its whole topic", async () => {
  await using broker = await new Broker().start();
  await broker.publish('orders/17/paid', {});

  for (const url of ['orders/{id}/paid', 'orders/+/paid', 'ordrs/17/paid'])
    expectRefused(broker, { url }, 'the nearest here is "orders/17/paid"');
  expectAbsent(broker, { url: 'orders/18/paid' });
});
