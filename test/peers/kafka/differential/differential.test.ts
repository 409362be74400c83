import { differenceIn, expectNoDifference, seeds, TIME_LIMIT } from '../../real-brokers/differential/search';
import { useLibraries } from '../clients/use-libraries';
import { ROUTES } from '../setup/use-stage';
import { generate } from './generate';
import type { Action } from './program';
import { directly, through } from './routes';
import { runWith } from './run';

const tested = {
  'Through the tap': through('the tap'),
  'On the embedded broker': through('the embedded broker'),
};
const subject = { generate, run: runWith(useLibraries()), routes: { direct: directly, tested } };

test.each(seeds(6))(
  'the clients see no difference in program %i',
  (seed) => expectNoDifference(subject, seed),
  TIME_LIMIT,
);

test('a program does not differ from itself', async () => {
  expect(await differenceIn(subject, generate(0), directly)).toBeUndefined();
});

describe.each(ROUTES)('on %s', (route) => {
  const program: Action[] = [
    { do: 'createTopic', by: 'kafkajs', topic: 'orders', partitions: 1 },
    { do: 'send', by: 'kafkajs', settings: {}, topic: 'orders', records: [{ label: '{"id":1}', time: 0 }] },
    {
      do: 'join',
      by: 'kafkajs',
      group: 'bank',
      topics: ['orders'],
      isolation: 'read_committed',
      protocol: 'classic',
    },
  ];

  test('it does see a record that a fault has altered', async () => {
    const faulty = through(route, (broker) => broker.on({ to: 'bank' }).alter('id', 2));
    expect(await differenceIn(subject, program, faulty)).toMatch(/saw something else.*id\\":2/s);
  });

  test('it does see an event in the trace that no client sent', async () => {
    const faulty = through(route, (broker) => {
      broker.on({ from: 'test' }).drop();
      void broker.publish('stray', 'nobody');
    });
    expect(await differenceIn(subject, program, faulty)).toMatch(/recorded.*stray/s);
  });
});
