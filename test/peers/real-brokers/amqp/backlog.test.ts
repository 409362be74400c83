import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type Channel, type ConsumeMessage } from 'amqplib';
import { exploreScalability, type ScalabilityResult } from 'choreo-rehearsal';
import { useBroker } from '../../../features/brokers/use-broker';

const stage = useBroker();

async function channelOf(role: string): Promise<Channel> {
  const connection = await connect(await stage.broker.urlFor(role), { noDelay: true });
  stage.afterwards(() => connection.close());
  return connection.createChannel();
}

/** The API queues 27 jobs, and then 108 in the same time. Only what becomes of them decides. */
async function explore(
  consume?: (worker: Channel, job: ConsumeMessage, number: number) => void,
): Promise<ScalabilityResult> {
  const [api, worker] = [await channelOf('api'), await channelOf('worker')];
  await api.assertQueue('work');
  if (consume) await worker.consume('work', (job) => job && consume(worker, job, job.fields.deliveryTag));
  const scale = [
    { initial: 27, scalabilityFunction: (count: number, step: number) => count * step ** 2 },
  ] as const;
  return exploreScalability(
    { steps: 2, scale, observe: stage.broker.trace, progress: false },
    async (count) => {
      const send = async (_: unknown, place: number): Promise<unknown> =>
        api.sendToQueue('work', await sleep((3000 * place) / count, Buffer.from(`${count} ${place}`)));
      await Promise.all(Array.from({ length: count }, send));
      return [1, 1, 1];
    },
  );
}

test('a queue with no consumer is work that is never finished', async () => {
  expect(await explore()).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('Nobody consumes from the queue "work": 27 messages'),
  });
});

test('a consumer that sheds its load has errors', async () => {
  const { verdict, reason } = await explore((worker, job, number) =>
    number > 27 && number % 2 === 0 ? worker.nack(job, false, false) : worker.ack(job),
  );

  expect(verdict).not.toBe('scales');
  expect(reason).toMatch(/50% of its requests failed.*"worker" rejected the event/);
});

test('one that takes an event at the second try has none', async () => {
  const result = await explore((worker, job) =>
    job.fields.redelivered ? worker.ack(job) : worker.nack(job),
  );

  expect(result.verdict).toBe('scales');
});

test('the last batch of a consumer that acknowledges in tens is no backlog', async () => {
  const result = await explore((worker, job, number) => number % 10 === 0 && worker.ack(job, true));

  expect(result.verdict).toBe('scales');
});

test('what a consumer leaves unacknowledged long before the load ends is one', async () => {
  const result = await explore((worker, job, number) => number <= 100 && worker.ack(job));

  expect(result.reason).toContain('"worker" did not finish its work');
});
