import { Broker } from 'choreo-rehearsal';
import { object } from './documents';
import { complaintOf, problemsOf } from './problems-of';

const ORDER = object({ id: { type: 'integer' } });

test.each([
  ['orders/plcaed', 'orders/placed', 'orders/placed'],
  ['order/placed', 'orders/placed', 'orders/placed'],
  ['orders.placed', 'orders/placed', 'orders/placed'],
  ['Orders/#', 'orders/7/placed', 'orders/#'],
  ['orders/{id}/placd', 'orders/7/placed', 'orders/{id}/placed'],
])('the key %s is a slip beside %s', async (key, topic, meant) => {
  expect(await problemsOf({ schemas: { [key]: ORDER } }, { [topic]: {} })).toContain(
    `The key "${key}" of the option "schemas" has matched no event. Did you mean "${meant}"?`,
  );
});

test.each([
  ['orders/paid', 'orders/placed'],
  ['orders/shard1', 'orders/shard2'],
  ['lamp/get', 'lamp/set'],
  ['door/unlocked', 'door/locked'],
])('the key %s is merely unused beside %s', async (key, topic) => {
  expect(await problemsOf({ schemas: { [key]: ORDER } }, { [topic]: {} })).toBe('none');
});

test('a key is no slip for another key, nor once it has matched', async () => {
  expect(await problemsOf({ schemas: { order: ORDER, orders: ORDER } }, { orders: { id: 1 } })).toBe('none');

  await using broker = await new Broker({ schemas: { order: ORDER } }).start();
  await broker.publish('order', { id: 1 });
  broker.verify();
  await broker.reset();
  await broker.publish('orders', {});
  expect(complaintOf(broker)).toBe('none');
});

test.each(['orders/{id}/placed', 'orders/*/placed'])('the key %s takes one level', async (key) => {
  const options = { schemas: { [key]: ORDER } };

  expect(await problemsOf(options, { 'orders/7/placed': { id: 'x' } })).toContain('does not fit its schema');
  expect(await problemsOf(options, { 'orders/7/8/placed': { id: 'x' } })).toBe('none');
});

test("a key's parameters are the event's path", async () => {
  await using broker = await new Broker({ schemas: { 'orders/{id}': ORDER } }).start();

  expect((await broker.publish('orders/7', { id: 7 })).path).toEqual({ id: '7' });
});

test.each([
  [{ requried: ['id'] }, '#/requried is no keyword of JSON Schema. Did you mean "required"?'],
  [object({ id: { anyOf: [{ minlength: 1 }] } }), '#/properties/id/anyOf/0/minlength is no keyword'],
])('the schema %j is refused', (schema, reason) => {
  expect(() => new Broker({ schemas: { orders: schema } })).toThrow(reason);
});

test('extension keywords, and fields that look like keywords, are let be', async () => {
  const extensions = { example: {}, note: {}, cost: 1, formats: ['a'], _type: 'string', 'x-required': ['a'] };
  const orders = { ...object({ requried: { default: { requried: ['a'] } } }), ...extensions };

  expect(await problemsOf({ schemas: { orders } }, { orders: { requried: 1 } })).toBe('none');
});
