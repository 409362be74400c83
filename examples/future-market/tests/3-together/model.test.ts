import { MockResponse } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { buy, DESCRIPTOR } from '../market';

const run = useChoreography(DESCRIPTOR);

test('a purchase from two supermarkets follows the model', async () => {
  await buy(run, ['milk', 'coffee']);

  expect(run).toConformTo(run.model);
  expect(run).toBeValid();
});

test('a declined payment follows the model', async () => {
  run.mock('bank').returnFor('pay', new MockResponse().replyWithFault(402, { reason: 'no funds' }));

  const outcome = await buy(run, ['milk']).catch((fault: unknown) => fault);

  expect(run).toConformTo(run.model);
  expect(outcome).toMatchObject({ reason: 'The payment was declined: no funds.' });
});

test('ten purchases at once each follow the model', async () => {
  await Promise.all(Array.from({ length: 10 }, () => buy(run, ['bread', 'apples'])));

  expect(run).toConformTo(run.model);
});
