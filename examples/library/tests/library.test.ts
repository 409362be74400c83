import path from 'node:path';
import { MockResponse, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';

const LICHENS = '9780000000019';

const run = useChoreography(path.join(__dirname, '../library.yaml'));

function borrow(member: string) {
  return run.client<RSClient>('desk').post('/loans', { isbn: LICHENS, member });
}

function expectMail(): void {
  run.mock('mail').returnFor('POST /messages', new MockResponse().withStatus(202));
}

test('the member is told only after the loan has been recorded', async () => {
  expectMail();

  await borrow('m-1');

  expect(run).toHaveMessagesInOrder(
    { from: 'desk', to: 'catalogue', operation: 'GET /books/{isbn}' },
    { from: 'loans', to: 'catalogue', operation: 'GET /books/{isbn}' },
    { from: 'loans', to: 'desk', status: 201 },
    { from: 'desk', to: 'mail', body: { text: 'Please return A Field Guide to Lichens within 21 days.' } },
  );
});

test('the last copy is lent once, and the loans of the test before are gone', async () => {
  expectMail();

  const statuses = [(await borrow('m-1')).status, (await borrow('m-2')).status];

  expect(statuses).toEqual([201, 409]);
  await run.settled();
  expect(run).not.toHaveMessage({ to: 'mail', body: { to: 'm-2' } });
});

test('nobody is told of a loan that the database has not taken', async () => {
  run.dependency('db').stall('loans');

  const { status } = await borrow('m-1');

  expect(status).toBe(503);
  expect(run).toHaveMessage({ from: 'catalogue', to: 'loans', status: 200 });
  await run.settled();
  expect(run).not.toHaveMessage({ to: 'mail' });
});

test('no loan is asked for while the catalogue is cut off from the database', async () => {
  run.dependency('db').cut('catalogue', { reconnect: false });

  const { status } = await borrow('m-1');

  expect(status).toBe(503);
  await run.settled();
  expect(run).not.toHaveMessage({ to: 'loans' });
});
