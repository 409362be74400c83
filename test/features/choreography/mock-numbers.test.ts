import {
  Choreography,
  MockResponse,
  Role,
  type GrpcClient,
  type GrpcMock,
  type RSClient,
  type RSMock,
  type Trace,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { serviceOf } from '../../support/small-system';

const roles = [
  new Role('shop'),
  new Role('other'),
  new Role('bank'),
  new Role('catalogue', 'docs/samples/catalogue.proto'),
];
const services = [serviceOf('shop', undefined, { OTHER: '${other.url}', BANK: '${bank.url}' })];
const run = useChoreography(new Choreography({ roles, services }));

const numbersOf = (trace: Trace): string[] => trace.messages.map((message) => String(message).split(' ')[0]!);
const stub = (role: string) =>
  run.mock<RSMock>(role).returnFor('POST /pay', new MockResponse().replyWith({}));
const pay = (role: string, body: unknown = { sum: 1 }) => run.client<RSClient>(role).post('/pay', body);

beforeEach(async () => {
  stub('other');
  await pay('other');
});

test.each<[string, () => unknown]>([
  ['a request that was altered', () => run.edge('*', 'bank').on({ kind: 'request' }).alter('sum', 2)],
  [
    'a reply that was altered',
    () =>
      run
        .edge('*', 'bank')
        .on({ kind: 'response' })
        .alter(() => ({ paid: false })),
  ],
  ['a reply that was delayed', () => run.edge('*', 'bank').on({ kind: 'response' }).delay(5)],
  ['a request that was duplicated', () => run.edge('*', 'bank').on({ kind: 'request' }).duplicate()],
  ['a request that came in many pieces', () => undefined],
])("a run's mock prints the run's numbers for %s", async (title, prepare) => {
  stub('bank');
  prepare();

  await pay('bank', title.includes('pieces') ? { note: 'x'.repeat(3_000_000) } : undefined);
  await run.settled();

  const inRun = numbersOf(run.edge('*', 'bank').trace);
  expect(inRun[0]).toBe('#3');
  expect(numbersOf(run.mock('bank').trace).sort()).toEqual(inRun);
  expect(numbersOf(run.mock('bank').trace.snapshot()).sort()).toEqual(inRun);
});

test("a run's mock prints the run's numbers for a gRPC stream", async () => {
  const serving = new MockResponse().replyWithStream({ status: 'SERVING' }, { status: 'SERVING' });
  run.mock<GrpcMock>('catalogue').returnFor('Health/Watch', serving);

  for await (const frame of run.client<GrpcClient>('catalogue').stream('Health/Watch', {})) void frame;
  await run.settled();

  expect(numbersOf(run.mock('catalogue').trace)).toEqual(['#3', '#4', '#5', '#6']);
});
