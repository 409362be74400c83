import { throughBroker } from '../route';
import { differenceIn, expectNoDifference, seeds, TIME_LIMIT } from '../search';
import { generate } from './generate';
import type { Action } from './program';
import { run } from './run';

const subject = { generate, run };

test.each(seeds(40))(
  'the mqtt package sees no difference in program %i',
  (seed) => expectNoDifference(subject, seed),
  TIME_LIMIT,
);

test('it does see an event that a fault has doubled', async () => {
  const program: Action[] = [
    { on: 'a', do: 'connect', login: { protocolVersion: 5, clientId: 'd-x', clean: true } },
    { on: 'a', do: 'subscribe', filter: 'd/#', options: { qos: 1 } },
    { on: 'a', do: 'publish', qos: 1, messages: [{ topic: 'd/orders', label: 'm', retain: false }] },
  ];
  const route = throughBroker((broker) => broker.on({ to: 'a' }).duplicate());
  expect(await differenceIn(subject, program, route)).toMatch(/saw something else.*d\/orders/s);
});
