import type { Broker, FaultBuilder } from 'choreo-rehearsal';
import { PATIENCE, type Consumer } from './clients/clients';
import { LIBRARIES } from './clients/use-libraries';
import { unique } from './setup/cluster';
import { ROUTES, settle, useStage } from './setup/use-stage';

const { libraries, open } = useStage();

interface Case {
  strike(second: FaultBuilder): { release?(): void };
  /** What comes of the batch "abc", whose second record is struck. A hold is released at the bar. */
  readonly atTheProducer: string;
  /** Where that differs: a group's copy is appended to the partition. */
  readonly forAGroup?: string;
}

const FAULTS: Record<string, Case> = {
  drop: { strike: (second) => second.drop(), atTheProducer: 'ac' },
  duplicate: { strike: (second) => second.duplicate(), atTheProducer: 'abbc', forAGroup: 'abcb' },
  delay: { strike: (second) => second.delay(100), atTheProducer: 'acb' },
  hold: { strike: (second) => second.hold(), atTheProducer: 'ac|b' },
  reorder: { strike: (second) => second.reorder(), atTheProducer: 'acb' },
  alter: { strike: (second) => second.alter('name', 'B'), atTheProducer: 'aBc' },
};

const batch = (round: string, names: string) =>
  [...names].map((name) => ({
    key: round,
    value: JSON.stringify({ round, name }),
    headers: [['round', round] as const],
  }));

async function names(consumer: Consumer, count: number): Promise<string> {
  return (await consumer.take(count)).map(({ value }) => JSON.parse(value!).name).join('');
}

/** How often the trace says that the role got each of a round's records. */
function timesGot(broker: Broker, round: string, role: string): Record<string, number> {
  const times = { a: 0, b: 0, c: 0 };
  for (const { raw, deliveries = [] } of broker.trace.messages.filter(({ key }) => key === round)) {
    const got = deliveries.filter(({ to, outcome }) => to === role && outcome === 'acknowledged');
    times[JSON.parse(`${raw}`).name.toLowerCase()] += got.length;
  }
  return times;
}

const timesIn = (text: string) =>
  Object.fromEntries([...'abc'].map((name) => [name, text.toLowerCase().split(name).length - 1]));

describe.each(ROUTES)('on %s', (route) => {
  describe.each(['java', 'librdkafka'] as const)('%s', (library) => {
    // One producer and two consumers suffer all the faults, so each begins with the shifts that the others have left.
    test.each(['at an idempotent producer', 'for one group'])(
      'suffers each fault in the middle of a batch, %s',
      async (where) => {
        const clients = libraries[library];
        const isForGroup = where === 'for one group';
        const { broker, topic } = await open(route);
        const settings = {
          'enable.idempotence': true,
          'compression.type': library === 'java' ? 'snappy' : 'zstd',
        };
        const [shop, bank, audit] = await Promise.all([
          clients.producer(await broker.urlFor('shop'), settings),
          clients.consumer(await broker.urlFor('bank'), unique('bank'), [topic], { 'check.crcs': true }),
          clients.consumer(await broker.urlFor('audit'), unique('audit'), [topic], { 'check.crcs': true }),
        ]);

        for (const [round, { strike, atTheProducer, forAGroup = atTheProducer }] of Object.entries(FAULTS)) {
          const due = isForGroup
            ? { bank: forAGroup, audit: 'abc' }
            : { bank: atTheProducer, audit: atTheProducer };
          const party = isForGroup ? { to: 'bank' } : { from: 'shop' };
          const fault = strike(broker.on({ ...party, body: { round, name: 'b' } }));

          await shop.send(topic, batch(round, 'abc'));
          const [early, late] = due.bank.split('|');
          let got = await names(bank, early.length);
          if (late) {
            fault.release!();
            got += `|${await names(bank, late.length)}`;
          }
          const auditDue = due.audit.replace('|', '');
          expect({ round, bank: got, audit: await names(audit, auditDue.length) }).toEqual({
            round,
            ...due,
            audit: auditDue,
          });

          await Promise.all([bank.commit(), audit.commit()]);
          await settle(broker);
          const recorded = {
            round,
            bank: timesGot(broker, round, 'bank'),
            audit: timesGot(broker, round, 'audit'),
          };
          expect(recorded).toEqual({ round, bank: timesIn(due.bank), audit: timesIn(due.audit) });
        }

        const [{ offset }] = await shop.send(topic, batch('last', 'z'));
        for (const consumer of [bank, audit]) {
          expect(await consumer.take(1)).toMatchObject([{ key: 'last', offset }]);
          expect(consumer.problems).toEqual([]);
          for (const { key, headers } of consumer.records) expect(headers).toEqual([['round', key]]);
        }
        expect(broker.trace.messages.map(({ from }) => from)).toEqual(Array(6 * 3 + 1).fill('shop'));
      },
    );
  });

  test.each(['java', 'librdkafka'] as const)(
    '%s goes on past a record that is missing at the edge of a batch, or is all of it, in a transaction',
    async (library) => {
      const clients = libraries[library];
      const { broker, topic } = await open(route);
      const [shop, bank] = await Promise.all([
        clients.producer(await broker.urlFor('shop'), { 'transactional.id': unique('shop') }),
        clients.consumer(await broker.urlFor('bank'), unique('bank'), [topic], {
          'group.protocol': 'consumer',
        }),
      ]);
      broker.on({ from: 'shop', body: { name: 'p' } }).drop();
      broker.on({ to: 'bank', body: { name: 'g' } }).drop();
      broker.on({ from: 'shop', body: { name: 'P' } }).duplicate();
      broker.on({ to: 'bank', body: { name: 'G' } }).duplicate();
      const transact = async (end: 'commit' | 'abort', ...batches: string[]): Promise<void> => {
        await shop.begin();
        for (const one of batches) await shop.send(topic, batch(end, one));
        await shop[end]();
        await broker.trace.settled({ timeout: PATIENCE });
      };

      await transact('commit', 'p', 'pa', 'bp', 'g', 'gc', 'dg');
      await transact('commit', 'p');
      await transact('abort', 'g', 'xPG', 'p');
      await transact('commit', 'PG');
      await transact('commit', 'g');
      await transact('commit', 'z');

      expect(await names(bank, 9)).toBe('abcdPPGGz');
      broker.verify();
      expect(bank.problems).toEqual([]);
    },
  );

  test.each(LIBRARIES)(
    'a cut gives a group of %s a rebalance, and again what it had not committed',
    async (library) => {
      const clients = libraries[library];
      const { broker, topic } = await open(route);
      const group = unique('bank');
      const join = async (service: string) =>
        clients.consumer(await broker.urlFor('bank', { service }), group, [topic]);
      const shop = await clients.producer(await broker.urlFor('shop'), { 'enable.idempotence': true });
      const first = await join('bank-1');
      await shop.send(topic, batch('cut', 'ab'));
      await first.take(2);
      await first.commit([{ topic, partition: 0, offset: 1 }]);

      broker.cut('bank-1', { reconnect: false });
      const second = await join('bank-2');
      expect(await names(second, 1)).toBe('b');
      broker.cut('shop');
      await shop.send(topic, batch('cut', 'c'));
      expect(await names(second, 1)).toBe('c');
      await second.commit();
      await settle(broker);

      const takers = broker.trace.messages.map(({ deliveries }) =>
        deliveries!.map((one) => `${one.toService} ${one.outcome}`),
      );
      expect(takers).toEqual([
        ['bank-1 acknowledged'],
        [expect.stringMatching(/^bank-1 (delivered|failed)$/), 'bank-2 acknowledged'],
        ['bank-2 acknowledged'],
      ]);
      broker.restore('bank-1');
    },
  );
});
