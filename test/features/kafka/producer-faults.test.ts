import { PATIENTLY } from '../../support/test-broker';
import { ProducerRig, send } from './producers';

const rig = new ProducerRig();

describe.each([
  ['a plain', {}],
  ['an idempotent', { idempotent: true }],
])('at %s producer', (_, config) => {
  test('faults strike single records of a batch, and later batches are still taken', async () => {
    const shop = await rig.producer(config);
    rig.broker.on({ body: 2 }).drop();
    rig.broker.on({ body: 4 }).duplicate(2);
    rig.broker.on({ body: 5 }).alter(() => 50);
    for (const batch of [['1', '2', '3'], ['4', '5'], ['6']]) await send(shop, 'orders', ...batch);

    expect(await rig.fates()).toEqual([
      ...['1 0 delivered', '2 - dropped', '3 1 delivered'],
      ...['4 2 delivered', '50 5 delivered', '6 6 delivered'],
    ]);
    expect(await rig.values('orders')).toEqual(['1', '3', '4', '4', '4', '50', '6']);
    rig.broker.verify();
  });

  test('a partition or a request that is left empty is confirmed', async () => {
    await rig.createTopic('orders', 2);
    const shop = await rig.producer(config);
    await send(shop, 'orders', '1');
    rig.broker.on({ body: 0 }).drop();
    const answers = await shop.send({
      topic: 'orders',
      messages: [0, 1].map((n) => ({ value: `${n}`, partition: n })),
    });
    await send(shop, 'orders', '0', '0');
    await send(shop, 'orders', '2');

    expect(answers.map(({ partition, baseOffset }) => `${partition} ${baseOffset}`).sort()).toEqual([
      '0 -1',
      '1 0',
    ]);
    expect(rig.requests).toHaveLength(3);
    expect(await rig.values('orders')).toEqual(['1', '2']);
  });

  test('a record that was refused and is sent again stays one event, and is struck once', async () => {
    const shop = await rig.producer(config);
    const drop = rig.broker.on({ body: 1 }, { times: 1 }).drop();
    rig.broker.on({ body: 2 }).duplicate();
    rig.mishaps.push('corrupt', 'corrupt');
    await send(shop, 'orders', '1', '1', '2', '2');
    await send(shop, 'orders', '3');

    expect(await rig.fates()).toEqual([
      '1 - dropped',
      '1 0 delivered',
      '2 1 delivered',
      '2 3 delivered',
      '3 5 delivered',
    ]);
    expect(drop.messages).toHaveLength(1);
    expect(await rig.values('orders')).toEqual(['1', '2', '2', '2', '2', '3']);
  });
});

test("an idempotent producer's numbers stay shifted across resets and connections", async () => {
  const shop = await rig.producer({ idempotent: true });
  rig.broker.on({ body: 2 }).drop();
  await send(shop, 'orders', '1', '2');
  for (let count = 0; count < 3; count++) await rig.broker.reset();
  rig.broker.cut('shop');
  for (let count = 0; count < 10; count++) await send(shop, 'orders', '3');

  expect(await rig.values('orders')).toEqual(['1', ...Array<string>(10).fill('3')]);
});

test('a held record goes later to its own partition, with its key, headers and time', async () => {
  await rig.createTopic('orders', 3);
  const hold = rig.broker.on({ body: 1 }).hold();
  const held = { value: '1', key: 'k', headers: { 'Order-Kind': 'rush' }, timestamp: `${Date.now() - 5000}` };
  const messages = [held, { value: '2' }].map((message) => ({ ...message, partition: 1 }));
  await (await rig.producer({ idempotent: true })).send({ topic: 'orders', messages });
  hold.release();

  expect(await rig.fates()).toEqual(['1 1 delivered', '2 0 delivered']);
  expect((await rig.log('orders', 1))[1]).toMatchObject({
    key: Buffer.from('k'),
    headers: { 'Order-Kind': Buffer.from('rush') },
    timestamp: held.timestamp,
  });
});

test('a record is overtaken by the next of its batch', async () => {
  rig.broker.on({ operation: 'orders' }, { nth: 2 }).reorder({ within: PATIENTLY.timeout });
  await send(await rig.producer(), 'orders', '1', '2', '3');

  await rig.settled();
  expect(await rig.values('orders')).toEqual(['1', '3', '2']);
});

test('a misrouted record finds a partition in a topic that has fewer', async () => {
  await rig.createTopic('orders', 3);
  rig.broker.on({ body: 1 }).misroute('astray');
  await (
    await rig.producer()
  ).send({ topic: 'orders', messages: ['1', '2'].map((value) => ({ value, partition: 2 })) });

  expect(await rig.settled()).toMatchObject([
    { url: 'astray', partition: 0, offset: 0 },
    { url: 'orders', partition: 2, offset: 0 },
  ]);
  expect(await rig.values('astray')).toEqual(['1']);
});

test.each([
  [{ kind: 'drop' }, ['1', '3', '4']],
  [{ kind: 'duplicate', copies: 1 }, ['1', '2', '2', '3', '4']],
  [{ kind: 'reorder', within: PATIENTLY.timeout }, ['1', '3', '2', '4']],
] as const)('the sabotage %j leaves the trace and the log of a faulty producer', async (action, values) => {
  const shop = await rig.producer({ idempotent: true });
  rig.broker.on({ body: 2 }).sabotage(action);
  await send(shop, 'orders', '1', '2');
  await send(shop, 'orders', '3');
  await rig.settled();
  await send(shop, 'orders', '4');

  expect(await rig.fates()).toEqual(values.map((value, offset) => `${value} ${offset} delivered`));
  expect(await rig.values('orders')).toEqual(values);
});

describe('when the answer does not reach the producer', () => {
  const cut = (): void => rig.broker.cut('shop');

  test.each([
    ['it is cut off', cut],
    ['the broker hangs up', 'lose the answer'],
  ] as const)('because %s, an idempotent retry is the same event', async (_, mishap) => {
    const shop = await rig.producer({ idempotent: true });
    rig.broker.on({ body: 1 }, { times: 1 }).drop();
    rig.mishaps.push(mishap);
    await send(shop, 'orders', '1', '2');
    await send(shop, 'orders', '3');

    expect(rig.requests).toHaveLength(3);
    expect(await rig.fates()).toEqual(['1 - dropped', '2 0 delivered', '3 1 delivered']);
    expect(await rig.values('orders')).toEqual(['2', '3']);
  });

  test('a plain retry is in the log twice, and so in the trace', async () => {
    rig.mishaps.push(cut);
    await send(await rig.producer(), 'orders', '1');

    expect(await rig.fates()).toEqual(['1 0 delivered', '1 1 delivered']);
  });
});

test('a refused record that is never sent again fails in the end', async () => {
  rig.mishaps.push('corrupt');
  await expect(send(await rig.producer({ retry: { retries: 0 } }), 'orders', '1')).rejects.toThrow();

  expect(await rig.settled()).toMatchObject([
    { outcome: 'failed', note: expect.stringContaining('CORRUPT_MESSAGE') },
  ]);
});

test('the halves of a batch that was too large are the events that it had', async () => {
  await rig.createTopic('small', 1, { 'max.message.bytes': '300' });
  const shop = await rig.producer();
  const values = ['a', 'b'].map((letter) => letter.repeat(150));
  await expect(send(shop, 'small', ...values)).rejects.toThrow(/larger than/);
  for (const value of values) await send(shop, 'small', value);

  expect(await rig.settled()).toMatchObject(
    [0, 1].map((offset) => ({ offset, outcome: 'delivered', note: undefined })),
  );
});
