import 'choreo-rehearsal/jest';
import { BILLING, enactShop, order, paymentsIn, SETTLE } from './shop';

test('a consumer that starts at the end of its topic gets the very first event, also after a restart', async () => {
  await using run = await enactShop();
  await order(run, 1);
  await run.service('billing').restart();
  await order(run, 2);

  expect(paymentsIn(run)).toMatchObject([{ id: 1 }, { id: 2 }]);
});

test('the nodes of a service share the partitions, and one that gets none is told of', async () => {
  // As a command, it ends without leaving its group.
  await using run = await enactShop({
    command: [process.execPath, BILLING],
    ready: { output: 'running' },
    env: { PARTITIONS: '2' },
  });
  await run.scale('billing', 2);
  await Promise.all([1, 2, 3, 4].map((id) => order(run, id, 1, id % 2)));
  await run.settled(SETTLE);

  expect(paymentsIn(run)).toHaveLength(4);
  expect(run.timeline()).not.toContain('get no events');

  await run.scale('billing', 3);
  expect(run.timeline()).toContain(
    'billing has 3 consumers in the group "billing", but 2 partitions in orders',
  );

  await run.scale('billing', 1);
  await Promise.all([5, 6].map((id) => order(run, id, 1, id % 2)));
  expect(paymentsIn(run)).toHaveLength(6);
});
