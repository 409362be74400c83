import path from 'node:path';
import { assertRole, Choreography, Role, Service, type RoleError } from 'choreo-rehearsal';
import { connectAsync } from 'mqtt';
import { marketWith, SEEDED_FAULTS } from '../../support/seeded-faults';
import { choreographyOf } from './relays';

const orders = choreographyOf(['buyer', 'shop', 'bank', 'depot'], [], {
  brokers: { events: {} },
  model: path.join(__dirname, 'fixtures/orders.bpmn'),
});

/** Answers each of these topics with another. */
function shop(reactions: Record<string, string>, heard: string[] = []): Service {
  const start = async (env: Readonly<Record<string, string>>): Promise<() => Promise<void>> => {
    const client = await connectAsync(env.BROKER!);
    client.on('message', (topic) => {
      heard.push(topic);
      if (reactions[topic]) client.publish(reactions[topic], '{}');
    });
    await client.subscribeAsync(['order', 'paid', 'cancel']);
    return () => client.endAsync(true);
  };
  return new Service({ start, env: { BROKER: '${events.url}' } });
}

async function failureOf(check: Promise<void>): Promise<string> {
  const { findings } = (await check.then(
    () => ({ findings: [] }),
    (error: unknown) => error,
  )) as RoleError;
  return findings
    .map(({ check: kind, subject, message }) => `${kind}, ${subject}: ${message.split('Timeline:')[0]}`)
    .join('\n');
}

test('the partners start messages, and drive the service down each of their branches', async () => {
  const heard: string[] = [];

  await assertRole(orders.role('shop'), shop({ paid: 'ship', cancel: 'restock' }, heard), {
    choreography: orders,
    protocol: { timeout: 20_000 },
  });

  expect(heard.sort()).toEqual(['cancel', 'order', 'order', 'paid']);
});

test('a wrong message on one branch is found, with what was allowed', async () => {
  const check = assertRole(orders.role('shop'), shop({ paid: 'ship', cancel: 'ship' }), {
    choreography: orders,
    protocol: { timeout: 20_000 },
  });

  expect(await failureOf(check)).toMatch(
    /^protocol, after .*cancel: The model does not allow #3 shop -> depot ship[^]*Allowed there: Shop -> Depot restock\s*$/,
  );
});

test('a message that never comes is found', async () => {
  const check = assertRole(orders.role('shop'), shop({}), {
    choreography: orders,
    protocol: { timeout: 300 },
  });

  expect(await failureOf(check)).toMatch(/paid: After 300 ms it still owes: Shop -> Depot ship/);
});

test('data for an unknown operation is refused', async () => {
  const check = assertRole(orders.role('shop'), shop({}), {
    choreography: orders,
    protocol: { requests: { ordr: {} } },
  });

  await expect(check).rejects.toThrow('Did you mean "order"?');
});

test('a role that the model lacks is refused', async () => {
  await expect(assertRole(new Role('clerk'), shop({}), { choreography: orders })).rejects.toThrow(
    'has no message of "clerk"',
  );
});

describe('in Future Market', () => {
  const requests = {
    searchForProduct: { name: 'milk' },
    purchase: { items: [{ name: 'milk', quantity: 1 }] },
  };

  async function check(descriptor: string, protocol: object): Promise<void> {
    const market = await Choreography.load(descriptor);
    await assertRole(market.role('supermarket'), market.service('north'), { choreography: market, protocol });
  }

  test('the bank declines, and so exposes a supermarket that ships anyway', async () => {
    using market = marketWith(SEEDED_FAULTS['ships an unpaid order']);

    expect(await failureOf(check(market.descriptor, { requests }))).toMatch(
      /pay fault: The model does not allow .*supermarket -> shipper/i,
    );
  });

  test('a branch that the data never leads to is no pass', async () => {
    const descriptor = path.join(__dirname, '../../../examples/future-market/future-market.yaml');

    expect(await failureOf(check(descriptor, { timeout: 500 }))).toMatch(
      /pay fault: The service never came to this branch/i,
    );
  });
});
