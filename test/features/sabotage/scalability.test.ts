import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Broker,
  EventMock,
  exploreScalability,
  Interceptor,
  MockResponse,
  RSClient,
  ScalabilityResult,
  Service,
  type ScalabilityOptions,
  type Trace,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import { connectAsync, type MqttClient } from 'mqtt';
import { send } from '../../support/soap-rig';
import { StoreRig } from '../../support/store-rig';

const rig = new StoreRig();

/** Each job takes this long, so one at a time is enough for the first step's rate and not for the second's. */
const JOB = 60;
const RATES = [5, 40];
const DURATION = 1400;

type Work = (job: () => unknown) => Promise<unknown>;

function oneAtATime(): Work {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => (last = last.then(() => sleep(JOB)).then(job));
}

/** It keeps up, though each job ends well after its request has been answered. */
const allAtOnce: Work = (job) => sleep(10 * JOB).then(job);

type Accept = (traceparent?: string) => unknown;

/** The latencies may differ as they like, so that only the work left over decides. */
function planFor(trace: Trace, rates: readonly number[]): ScalabilityOptions<readonly [{ initial: number }]> {
  const scale = [{ initial: 1, scalabilityFunction: (_: number, step: number) => rates[step - 1]! }] as const;
  return { steps: 2, scale, tolerance: 1000, observe: trace, progress: false };
}

/** Offers the load itself, so that a busy machine casts no doubt on the verdict. */
function explore(
  trace: Trace,
  accept: Accept,
  rates = RATES,
  pace = (share: number) => share,
): Promise<ScalabilityResult> {
  return exploreScalability(planFor(trace, rates), async (rate) => {
    const count = (rate * DURATION) / 1000;
    await Promise.all(
      Array.from({ length: count }, (_, place) =>
        sleep(DURATION * pace(place / count)).then(() => void accept()),
      ),
    );
    return [1, 1, 1];
  });
}

async function exploreUnrecorded(trace: Trace, accept: Accept): Promise<ScalabilityResult> {
  const endpoint = await rig.listen(
    createServer(({ headers }, response) => {
      accept(String(headers.traceparent));
      response.writeHead(202).end();
    }),
  );
  await using client = new RSClient(undefined, { endpoint });
  return await exploreScalability(planFor(trace, RATES), (rate) =>
    client.multipleRequest('POST /orders', {}, rate, { duration: DURATION, warmUp: 0, record: false }),
  );
}

async function connect(broker: Broker, role: string): Promise<MqttClient> {
  const client = await connectAsync(await broker.urlFor(role));
  rig.stopping({ stop: () => client.endAsync(true) });
  return client;
}

/** The API publishes each order. The worker acknowledges it when `consume` has resolved, and an auditor at once. */
async function overEvents(
  consume: (worker: MqttClient) => unknown,
  drive = explore,
): Promise<ScalabilityResult> {
  const broker = await rig.stopping(new Broker()).start();
  const [api, worker, audit] = [
    await connect(broker, 'api'),
    await connect(broker, 'worker'),
    await connect(broker, 'audit'),
  ];
  worker.handleMessage = (_, done) => void Promise.resolve(consume(worker)).then(() => done());
  for (const consumer of [worker, audit]) await consumer.subscribeAsync('ordered', { qos: 1 });
  return await drive(broker.trace, (traceparent) =>
    api.publish('ordered', JSON.stringify({ traceparent }), { qos: 1 }),
  );
}

/** The API calls the store after it has answered, with no traceparent, and also polls it all the time. */
async function overCalls(work: Work, rates?: number[]): Promise<ScalabilityResult> {
  const store = new Service({ endpoint: (await rig.partner({})).url, name: 'store' });
  const { url, trace } = await rig.stopping(new Interceptor()).intercept().from('api').to(store);
  const call = (path: string): unknown => send(`${url}${path}`, '').catch(() => undefined);
  const polling = setInterval(() => call('/health'), 100);
  rig.stopping({ stop: () => clearInterval(polling) });
  return await explore(trace, () => work(() => call('/stock')), rates);
}

function expectBacklog(result: ScalabilityResult, role: string): void {
  expect(result).toMatchObject({ verdict: 'degrades', slowestRole: { role } });
  expect(() => expect(result).toScale()).toThrow(
    new RegExp(`"${role}" did not keep up: \\d+ messages were left over`),
  );
}

test('events that wait for a consumer are a backlog, though none is recorded', async () => {
  const result = await overEvents(() => sleep(JOB), exploreUnrecorded);

  expect(result.steps.map(({ backlog }) => backlog)).toMatchObject([
    undefined,
    { role: 'worker', isGrowing: true },
  ]);
  expect(result.capacity?.rate).toBeLessThan(40);
  expect(() => expect(result).toScale()).toThrow('left over');
  const file = rig.files({ 'result.json': '' });
  await result.save(file);
  expect(String(await ScalabilityResult.load(file))).toBe(String(result));
});

test('so are those that a consumer acknowledges and keeps in a queue of its own', async () => {
  const work = oneAtATime();

  expectBacklog(await overEvents((worker) => void work(() => worker.publish('shipped', '{}'))), 'worker');
});

test('so are calls that are made ever longer after a 202', async () => {
  expectBacklog(await overCalls(oneAtATime()), 'api');
});

test('a consumer that leaves halfway has not finished its work', async () => {
  let count = 0;
  const broker = await rig.stopping(new Broker()).start();
  const [api, worker] = [await connect(broker, 'api'), await connect(broker, 'worker')];
  worker.on('message', () => void (++count === 20 && worker.end()));
  await worker.subscribeAsync('ordered', { qos: 1 });
  const result = await explore(broker.trace, () => api.publish('ordered', '{}', { qos: 1 }));

  expect(() => expect(result).toScale()).toThrow(/inconclusive.*"worker" did not finish its work/);
});

test('events that wait for a consumer that never comes are unfinished, unless a mock stands in', async () => {
  const broker = await rig.stopping(new Broker()).start();
  const worker = await connectAsync(await broker.urlFor('worker'), { clientId: 'jobs', clean: false });
  await worker.subscribeAsync(['ordered', 'mocked'], { qos: 1 });
  await worker.endAsync();
  (await rig.stopping(new EventMock('mock', broker)).start()).returnFor('mocked', new MockResponse());
  const api = await connect(broker, 'api');
  const publishing = (...topics: string[]): Promise<ScalabilityResult> =>
    explore(broker.trace, () => topics.map((topic) => api.publish(topic, '{}', { qos: 1 })));

  expect(await publishing('unwanted', 'mocked')).toScale();
  const result = await publishing('ordered');
  expect(() => expect(result).toScale()).toThrow(/inconclusive.*Nobody consumes from the queue "jobs"/);
});

test('a first step that falls behind is no baseline', async () => {
  const result = await overCalls(oneAtATime(), [40, 5]);

  expect(() => expect(result).toScale()).toThrow(/cannot serve as the baseline. "api" did not keep up/);
});

test('a system that keeps up scales, however late its work ends and whatever else it sends', async () => {
  expect(await overCalls(allAtOnce)).toScale();
  const uneven: typeof explore = (trace, accept) => explore(trace, accept, RATES, (share) => share ** 3);
  expect(
    await overEvents((worker) => void allAtOnce(() => worker.publish('shipped', '{}')), uneven),
  ).toScale();
});

test('no values at all, and a misspelt option, are refused', async () => {
  const plan = { steps: 2, scale: [1], progress: false } as const;

  await expect(exploreScalability(plan, () => [])).rejects.toThrow('there is nothing to measure');
  await expect(exploreScalability({ ...plan, obsreve: 1 } as typeof plan, () => 1)).rejects.toThrow(
    'Did you mean "observe"?',
  );
});
