import { MockResponse, RSClient, Trace, WSClient, WSMock, RSMock } from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { SHELTER } from '../../support/small-system';

describe.each([SHELTER, undefined])('a REST reply by the contract %s', (contract) => {
  test.each([
    [200, false],
    [399, false],
    [400, true],
    [404, true],
    [500, true],
  ])('with status %i', async (status, failed) => {
    await using shelter = await new RSMock('shelter', contract).start();
    shelter.returnFor('GET /pets', new MockResponse().with({ status, validate: false }));
    await new RSClient({ endpoint: shelter.url }).get('/pets');

    expect(shelter.trace.messages.map((message) => message.failed)).toEqual([false, failed]);
    expect(shelter).toHaveMessage({ kind: 'fault' }, Number(failed));
    expect(shelter).toHaveMessage({ failed }, 1);
    expect(shelter).toHaveMessage({ kind: 'response', status }, 1);
  });
});

test('a SOAP fault has failed', async () => {
  await using store = await new WSMock('store', 'docs/samples/store.wsdl').start();
  store.returnFor('getPrice', new MockResponse().replyWithFault({ reason: 'Closed.' }));

  expect((await new WSClient(store.wsdlUrl).exchange('getPrice', 'milk')).failed).toBe(true);
  expect(store).not.toHaveMessage({ failed: false });
});

test('a reply that was written by hand fails by its kind or its status', () => {
  const trace = Trace.from([
    {},
    { kind: 'response', status: 503 },
    {},
    { kind: 'fault' },
    {},
    { kind: 'response' },
  ]);

  expect(trace.filter({ kind: 'fault' }).messages.map(({ id }) => id)).toEqual([2, 4]);
});
