import { citedBy } from '@rehearsal/core';
import { MockResponse, WSClient, WSMock } from 'choreo-rehearsal';
import { STORE } from '../../support/store-rig';

test('the errors of clients and mocks carry the messages that they speak of', async () => {
  await using store = await new WSMock('store', STORE).start();
  store.returnFor('getPrice', new MockResponse().whenReceive('tea').neverReply());
  const client = new WSClient(store.wsdlUrl);
  const failureOf = async (act: () => unknown) =>
    citedBy(
      await Promise.resolve()
        .then(act)
        .catch((error) => error),
    );

  const [fault] = await failureOf(() => client.request('getPrice', 'gold'));
  const [unanswered] = await failureOf(() => client.with({ timeout: 200 }).request('getPrice', 'tea'));
  const [unexpected] = await failureOf(() => store.verify());

  expect(fault).toBe(client.trace.messages[1]);
  expect(unanswered).toBe(client.trace.messages[2]);
  expect(unexpected).toBe(store.trace.messages[0]);
});
