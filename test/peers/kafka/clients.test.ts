import type { Broker } from 'choreo-rehearsal';
import { LIBRARIES } from './clients/use-libraries';
import { unique } from './setup/cluster';
import { kcat } from './setup/kcat';
import { ROUTES, settle, useStage } from './setup/use-stage';

const { libraries, open } = useStage();
const CODECS = ['gzip', 'snappy', 'lz4', 'zstd'];
const AS_SHIPPED = {
  'enable.auto.commit': true,
  'fetch.max.wait.ms': 500,
  'heartbeat.interval.ms': 3000,
  'session.timeout.ms': 45_000,
};

/** Each event as "sender value outcome", and then its deliveries. */
function stories(broker: Broker): string[] {
  return broker.trace.messages.map(({ from, raw, outcome, deliveries = [] }) =>
    [`${from} ${raw} ${outcome}`, ...deliveries.map((one) => `${one.to} ${one.outcome}`).sort()].join(', '),
  );
}

describe.each(ROUTES)('on %s', (route) => {
  describe.each(LIBRARIES)('%s', (library) => {
    const clients = libraries[library];

    test('sends and gets idempotent batches in each compression that it has', async () => {
      // Kafka would refuse these batches if they were not compressed.
      const { broker, topic } = await open(route, {
        partitions: 2,
        config: { 'max.message.bytes': '3000' },
      });
      const group = unique('bank');
      const bank = await clients.consumer(await broker.urlFor('bank'), group, [topic]);
      const sent = [];

      for (const codec of library === 'kafkajs' ? ['gzip'] : CODECS) {
        const settings = { 'compression.type': codec, 'enable.idempotence': true };
        const shop = await clients.producer(await broker.urlFor('shop'), settings);
        for (const partition of [0, 1]) {
          const records = [0, 1, 2].map((id) => ({
            partition,
            key: `${codec}-${id}`,
            value: JSON.stringify({ id, filling: codec.repeat(1000) }),
            headers: [['codec', codec] as const],
          }));
          const places = await shop.send(topic, records);
          const placed = records.map((record, at) => ({ ...record, offset: places[at].offset }));
          expect(await bank.take(3)).toMatchObject(placed);
          sent.push(...placed);
        }
      }
      await bank.commit();
      await settle(broker);

      expect(broker.trace.messages).toMatchObject(
        sent.map(({ value, headers, ...place }) => ({
          ...{ kind: 'event', from: 'shop', url: topic, outcome: 'acknowledged', ...place },
          raw: Buffer.from(value),
          headers: Object.fromEntries(headers),
          deliveries: [{ to: 'bank', group, outcome: 'acknowledged' }],
        })),
      );
    });

    test('works with the settings that it comes with, and after a reset gets only what is new', async () => {
      const { broker, topic } = await open(route);
      const join = async (role: string) =>
        clients.consumer(await broker.urlFor(role), unique(role), [topic], AS_SHIPPED);
      const shop = await clients.producer(await broker.urlFor('shop'), { 'linger.ms': 5 });
      const bank = await join('bank');
      await shop.send(topic, [{ value: 'old' }, { value: 'older' }]);
      await settle(broker);
      expect(stories(broker)).toHaveLength(2);
      expect(broker.trace.messages[1].deliveries).toMatchObject([{ to: 'bank' }]);

      await broker.reset();
      const audit = await join('audit');
      await broker.publish(topic, 'new', { key: 'k' });
      await settle(broker);

      expect(await bank.take(3)).toMatchObject([{ value: 'old' }, { value: 'older' }, { value: 'new' }]);
      expect(await audit.take(1)).toMatchObject([{ key: 'k', value: 'new', offset: 2 }]);
      // Closing makes the automatic commit.
      await Promise.all([bank.close(), audit.close()]);
      await settle(broker);
      expect(stories(broker)).toEqual(['test new acknowledged, audit acknowledged, bank acknowledged']);
    });

    test('commits and aborts transactions, with the offsets in them', async () => {
      const { broker, topic } = await open(route);
      const [group, paid] = [unique('bank'), unique('paid')];
      const admin = await clients.admin(broker.url);
      await admin.createTopic(paid);
      const shop = await clients.producer(await broker.urlFor('shop'));
      const bank = await clients.consumer(await broker.urlFor('bank'), group, [topic]);
      const teller = await clients.producer(await broker.urlFor('bank'), {
        'transactional.id': unique('teller'),
      });
      await shop.send(topic, [{ value: 'order' }]);
      await bank.take(1);
      const pay = async (value: string, end: 'commit' | 'abort'): Promise<void> => {
        await teller.begin();
        await teller.send(paid, [{ value }]);
        await teller.sendOffsets(bank);
        await teller[end]();
        await settle(broker);
      };

      await pay('first', 'abort');
      expect(stories(broker)).toEqual(['shop order delivered, bank delivered', 'bank first aborted']);

      await pay('second', 'commit');
      const audit = await clients.consumer(await broker.urlFor('audit'), unique('audit'), [paid]);
      expect(await audit.take(1)).toMatchObject([{ value: 'second', offset: 2 }]);
      await settle(broker);

      expect(await admin.committed(group, topic, 0)).toBe(1);
      expect(broker.trace.messages.map(({ outcome }) => outcome)).toEqual([
        'acknowledged',
        'aborted',
        'delivered',
      ]);
      expect(broker.trace.messages[2]).toMatchObject({
        from: 'bank',
        offset: 2,
        deliveries: [{ to: 'audit' }],
      });
    });

    test.each(library === 'kafkajs' ? ['classic'] : ['classic', 'consumer'])(
      'shares partitions in a group of the %s protocol, which acknowledges what it commits',
      async (protocol) => {
        const { broker, topic } = await open(route, { partitions: 2 });
        const group = unique('bank');
        const join = async (role: string, name: string, service = role) =>
          clients.consumer(await broker.urlFor(role, { service }), name, [topic], {
            'group.protocol': protocol,
          });
        const first = await join('bank', group, 'bank-1');
        const second = await join('bank', group, 'bank-2');
        await first.until('its share', () => first.assignments.at(-1)!.length === 1);
        const audit = await join('audit', unique('audit'));
        const shop = await clients.producer(await broker.urlFor('shop'));

        for (const [at, member] of [first, second].entries()) {
          const partition = Number(member.assignments.at(-1)![0].at(-1));
          await shop.send(topic, [{ value: `m${at}`, partition }]);
          expect(await member.take(1)).toMatchObject([{ value: `m${at}`, partition, offset: 0 }]);
        }
        await audit.take(2);
        await first.commit();
        await settle(broker);

        expect(stories(broker)).toEqual([
          expect.stringMatching(/^shop m0 \w+, audit delivered, bank acknowledged$/),
          'shop m1 delivered, audit delivered, bank delivered',
        ]);
        const takers = broker.trace.messages.map(({ deliveries }) =>
          deliveries!.find((one) => one.group === group),
        );
        expect(takers).toMatchObject([{ toService: 'bank-1' }, { toService: 'bank-2' }]);
      },
    );
  });

  test('kcat, with its older versions of the protocol, sends in each compression and reads in a group', async () => {
    const { broker, topic } = await open(route, { config: { 'max.message.bytes': '3000' } });
    const group = unique('bank');
    for (const codec of CODECS) {
      const words = ['-P', '-t', topic, '-z', codec, '-K', ':', '-H', `codec=${codec}`];
      await kcat(await broker.urlFor('shop'), words, `${codec}:${'x'.repeat(5000)}\n`);
    }

    const words = ['-G', group, '-X', 'auto.offset.reset=earliest', '-c', '4', '-f', '%o %k %h %S\n', topic];
    const printed = await kcat(await broker.urlFor('bank'), words);
    await settle(broker);

    expect(printed).toBe(CODECS.map((codec, at) => `${at} ${codec} codec=${codec} 5000\n`).join(''));
    expect(broker.trace.messages).toMatchObject(
      CODECS.map((key, offset) => ({
        from: 'shop',
        key,
        offset,
        deliveries: [{ to: 'bank', group, outcome: 'acknowledged' }],
      })),
    );
  });
});
