import { Choreography, Role, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';

const roles = [new Role('orders', 'docs/samples/orders.openapi.yaml')];
const run = useChoreography(new Choreography({ roles }), {
  mock: { orders: { fallback: 'sample', invalidRequests: 'allow' } },
});

test("the timeline shows a request's parameters, but no secret among them", async () => {
  await run.client<RSClient>('orders').get('/orders/7', { query: { token: 'hunter2' } });

  expect(run.timeline()).toContain('getOrder with { path: { id: 7 }, query: { token: "[redacted]" } }');
  expect(run.timeline()).not.toContain('breaks its contract');
});

test('the timeline says how a message breaks its contract', async () => {
  await run.client<RSClient>('orders').get('/orders/seven');

  expect(run.timeline()).toMatch(/#1 breaks its contract:\n {2}path\.id: .*integer/);
});
