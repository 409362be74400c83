import { useConsumers, type Listener } from './consumers';

jest.setTimeout(20_000);

const kafka = useConsumers();

describe('a fault for one group', () => {
  let billing: Listener;
  let audit: Listener;

  beforeEach(async () => {
    [billing, audit] = await Promise.all([kafka.listen('billing'), kafka.listen('audit')]);
    await kafka.deliveries();
  });

  const toBilling = async () =>
    (await kafka.deliveries()).map((all) => all.filter((one) => one.startsWith('billing')));

  test('drops and alters records of a batch, once for all fetches of it', async () => {
    const drop = kafka.broker.on({ group: 'billing', body: 'c' }).drop();
    const alter = kafka.broker.on({ to: 'billing', body: 'a' }).alter((text) => `${String(text)}!`);
    await kafka.send('a', 'b', 'c');
    await kafka.deliveries();
    billing.consumer.seek({ topic: 'orders', partition: 0, offset: '0' });
    await kafka.broker.trace.waitFor({ body: 'b', deliveries: [{}, {}, {}] });
    await kafka.send('d');

    expect((await toBilling())[2]).toEqual(['billing/billing dropped']);
    expect(billing.values).toEqual(['a!', 'b', 'a!', 'b', 'd']);
    expect(audit.values).toEqual(['a', 'b', 'c', 'd']);
    expect([drop.messages.length, alter.messages.length]).toEqual([1, 1]);
  });

  test('duplicates a record', async () => {
    kafka.broker.on({ toService: 'billing', body: 'a' }).duplicate();
    await kafka.send('a', 'b');

    expect((await toBilling())[0]).toEqual(['billing/billing acknowledged', 'billing/billing acknowledged']);
    expect([billing.values.join(''), audit.values.join('')]).toEqual(['aba', 'ab']);
  });

  test('holds a record, which a commit that passes it does not acknowledge', async () => {
    const hold = kafka.broker.on({ to: 'billing', body: 'a' }).hold();
    await kafka.send('a', 'b');
    await kafka.broker.trace.waitFor({ body: 'b', outcome: 'acknowledged' });
    expect(kafka.broker.trace.messages[0]).toMatchObject({
      outcome: 'pending',
      deliveries: [{ to: 'audit' }],
    });

    hold.release();

    expect((await toBilling())[0]).toEqual(['billing/billing acknowledged']);
    expect([billing.values.join(''), audit.values.join('')]).toEqual(['ba', 'ab']);
  });

  test('reorders and delays records', async () => {
    kafka.broker.on({ to: 'billing', body: 'a' }).reorder();
    kafka.broker.on({ to: 'audit', body: 'c' }).delay(30);
    await kafka.send('a', 'b', 'c', 'd');
    await kafka.deliveries();

    expect([billing.values.join(''), audit.values.join('')]).toEqual(['bcda', 'abdc']);
    kafka.broker.verify();
  });
});

describe('cut', () => {
  test('another member takes over what was not committed', async () => {
    let finish = (): void => {};
    const handle = () => new Promise<void>((resolve) => (finish = resolve));
    const config = { retry: { retries: 0, restartOnFailure: () => Promise.resolve(false) } };
    await kafka.listen('billing', { service: 'one', fromBeginning: true, handle, config });
    const event = await kafka.broker.publish('orders', 'a');
    await kafka.broker.trace.waitFor({ toService: 'one' });

    kafka.broker.cut('one', { reconnect: false });
    expect(event.outcome).toBe('failed');
    await kafka.listen('billing', { service: 'two', fromBeginning: true });

    expect(await kafka.deliveries()).toEqual([['one/billing failed', 'two/billing acknowledged']]);
    expect(event.outcome).toBe('acknowledged');
    kafka.broker.restore('one');
    finish();
  });

  test('a service that reconnects joins again, and gets what it had not committed', async () => {
    const { consumer, values } = await kafka.listen('billing', { autoCommit: false, fromBeginning: true });
    await kafka.send('a', 'b');
    await kafka.deliveries();
    await consumer.commitOffsets([{ topic: 'orders', partition: 0, offset: '1' }]);

    kafka.broker.cut('billing');

    expect(await kafka.deliveries()).toEqual([
      ['billing/billing acknowledged'],
      ['billing/billing failed', 'billing/billing delivered'],
    ]);
    expect(values).toEqual(['a', 'b', 'b']);
  });
});
