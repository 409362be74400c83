import { RSMock } from 'choreo-rehearsal';
import { binary, inboxContract, MODES, ORDER, PAID, PLACED, send, structured, stub } from './cloud-event-rig';

describe.each(MODES)('a %s CloudEvent with no contract', (_, event) => {
  test('is taken by a stub for its type, and else by one for its route', async () => {
    await using mock = await new RSMock('inbox').start();
    mock.returnFor(PLACED, stub(201).whenReceive({ body: { order: 7 } }));
    mock.returnFor(
      'OrderShipped',
      stub(200).replyWith(({ body }) => body.value),
    );
    mock.returnFor('POST /events', stub(202));

    expect(await send(`${mock.url}/events`, event(PLACED, ORDER))).toBe(201);
    expect(await send(`${mock.url}/events`, event(PLACED, { order: 8 }))).toBe(202);
    expect(await send(`${mock.url}/events`, event(PAID, ORDER))).toBe(202);
    expect(await (await fetch(mock.url, event('OrderShipped', ORDER))).json()).toEqual(ORDER);
    mock.verify();
    expect(await send(`${mock.url}/other`, event(PLACED, { order: 8 }))).toBe(501);
    expect(() => mock.verify()).toThrow(`Nearest stub, of 1: ${PLACED}({ order: 7 })`);
  });
});

test('stubs go by the types that a contract lists, and are checked against their data', async () => {
  await using mock = await new RSMock('inbox', await inboxContract()).start();
  mock.returnFor(PLACED, stub(200).whenReceive({ body: { order: 7 } })).returnFor('refunded', stub(200));
  mock.returnFor('receive', stub(202).whenReceive({ body: { receipt: 'r' } }));

  expect(await send(`${mock.url}/events`, structured(PLACED, ORDER))).toBe(200);
  expect(await send(`${mock.url}/events`, structured(PAID, { receipt: 'r' }))).toBe(202);
  expect(await send(`${mock.url}/refunds`, binary('refunded', ORDER))).toBe(200);
  mock.verify();
  expect(() => mock.returnFor(PAID, stub(200).whenReceive({ body: { order: 7 } }))).toThrow('is not a field');
  expect(() => mock.returnFor('com.shop.order.payd', stub(200))).toThrow(`Did you mean "${PAID}"?`);
});
