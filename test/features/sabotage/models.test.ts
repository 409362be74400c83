import { spawnSync } from 'node:child_process';
import path from 'node:path';
import {
  Choreography,
  MockResponse,
  Role,
  Trace,
  type Message,
  type ModelOptions,
  type Run,
} from 'choreo-rehearsal';
import 'choreo-rehearsal/jest';
import {
  choreography,
  definitions,
  drawn,
  flows,
  nodes,
  save,
  task,
  traceOf,
} from '../conformance/support/bpmn';
import { failureOf, PATIENTLY, StoreRig } from '../../support/store-rig';

// A pays B, which has C ship; or A cancels, and C has no part.
const SHOP = [
  nodes('exclusiveGateway', 'choice'),
  task('pay', 'A>B'),
  task('cancel', 'A>B'),
  task('ship', 'B>C POST /parcels'),
  flows('choice pay ship, choice cancel'),
];
const FILE = save(definitions(choreography(...SHOP)));
const rig = new StoreRig();

function contract(operations: Record<string, string>): string {
  const schema = { type: 'object', properties: { amount: { type: 'number' } } };
  const requestBody = { content: { 'application/json': { schema } } };
  const paths = Object.entries(operations).map(
    ([operationId, at]) =>
      [at, { post: { operationId, requestBody, responses: { 204: { description: '' } } } }] as const,
  );
  return save(JSON.stringify({ openapi: '3.0.3', paths: Object.fromEntries(paths) }));
}

async function enact(shipper = 'C', names: ModelOptions = {}): Promise<Run> {
  const roles = [
    new Role('A'),
    new Role('B', contract({ pay: '/payments', cancel: '/cancellations' })),
    new Role(shipper, contract({ sendParcel: '/parcels' })),
  ];
  const mock = { B: { fallback: 'sample' }, [shipper]: { fallback: 'sample' } } as const;
  const stage = new Choreography({ model: { file: FILE, ...names }, tester: 'A', roles });
  return rig.stopping(await stage.enact({ mock }));
}

/** All in one conversation. */
const headers = { traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01` };
const buyer = (run: Run, operation: string): Promise<Message> =>
  run.client('B').with({ headers }).exchange(operation, {});
const ship = (run: Run, to = 'C'): Promise<Message> =>
  run.client(to).with({ headers, from: 'B' }).exchange('sendParcel', {});

test('a whole run conforms, by either name of an operation, and so does a path that leaves a role out', async () => {
  const run = await enact();
  await buyer(run, 'pay');
  await ship(run);
  expect(run).toConformTo(run.model);

  await run.reset();
  await buyer(run, 'cancel');
  expect(run).toConformTo(run.model);
  expect(traceOf('A>B cancel, B>logger write')).toConformTo(run.model);
});

describe('a misspelt name is refused', () => {
  test('in a participant, even on a path that leaves it out', async () => {
    const run = await enact('shipper', { roles: { C: 'Shipping' } });
    await buyer(run, 'cancel');

    const refusal =
      /participant "C" .* "Shipping", which matches no role.* Did you mean "shipper"\?\n.*"C": "shipper"/;
    expect(() => expect(run).toConformTo(run.model)).toThrow(refusal);
    expect(() => expect(run.trace.snapshot()).not.toConformTo(run.model)).toThrow(refusal);
  });

  test('in a participant of a stored trace, by the messages that it got', async () => {
    const run = await enact('courier');
    await buyer(run, 'cancel');
    await ship(run, 'courier');
    const file = save('');
    await run.trace.save(file);
    const check = (...more: string[]): object =>
      spawnSync(
        process.execPath,
        [path.join(__dirname, '../../../dist/rehearsal.js'), 'check', file, '--model', FILE, ...more],
        { encoding: 'utf8' },
      );

    expect(check()).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Did you mean "courier"[^]*--role/),
    });
    expect(check('--role', 'C=courier')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('deviates'),
    });
  });

  test('in a participant of a stored run, though nothing in its messages tells', async () => {
    async function stored(shipper: string): Promise<Trace> {
      const run = await enact(shipper);
      await buyer(run, 'cancel');
      const file = save('');
      await run.trace.save(file);
      return Trace.load(file);
    }
    const [model, misnamed] = [await drawn(...SHOP), await stored('courier')];

    expect(() => model.check(misnamed)).toThrow(/participant "C" .* matches no role.*courier/);
    expect(await stored('C')).toConformTo(model);
  });

  test.each([
    [
      { ship: 'sendParcell' },
      /task "POST \/parcels" .* matches no operation of "C". Did you mean "sendParcel"/,
    ],
    [{ ship: 'dispatch' }, /matches no operation of "C". Expected one of: sendParcel/],
    [{ pay: { operation: 'pay', body: { amuont: 1 } } }, /amuont.*Did you mean "amount"/],
  ])('in a task: %j', async (operations, refusal) => {
    const run = await enact('C', { operations });
    await buyer(run, 'cancel');

    expect(() => run.model.check(run)).toThrow(refusal);
  });
});

test('a message that is held or dropped does not complete the run, and its retry does', async () => {
  const run = await enact();
  await buyer(run, 'pay');
  run.edge('B', 'C').on({}, { nth: 1 }).drop();
  const unfinished = /B still owes this message:\n +B -> C POST \/parcels[^]*never arrived:\n +#3/;

  await failureOf(ship(run));
  expect(() => expect(run).toConformTo(run.model)).toThrow(unfinished);
  const hold = run.edge('B', 'C').on({}).hold();
  const retry = ship(run);
  await hold.fired();
  expect(() => expect(run).toConformTo(run.model)).toThrow(unfinished);
  hold.release();
  await retry;
  expect(run).toConformTo(run.model);
});

test('a run does not conform while a message is on its way that could still deviate', async () => {
  const run = await enact();
  run.mock('B').returnFor('cancel', new MockResponse().withDelay(2000));
  const cancelling = buyer(run, 'cancel');
  await run.trace.waitFor({ operation: 'cancel', outcome: 'delivered' }, PATIENTLY);

  expect(() => expect(run).toConformTo(run.model)).toThrow('A message in flight could still decide it');
  await cancelling;
  expect(run).toConformTo(run.model);
});

test('a forbidden message deviates even if it is dropped', async () => {
  const run = await enact();
  run.edge('B', 'C').on({}).drop();
  await buyer(run, 'cancel');
  await failureOf(ship(run));

  expect(() => expect(run).toConformTo(run.model)).toThrow(
    /B sent a message that the model does not allow here:\n.*dropped/,
  );
});

test('an event that no consumer gets does not complete the run', async () => {
  const model = await drawn(task('paid', 'A>B'));
  const stage = new Choreography({ roles: [new Role('A'), new Role('B')], brokers: { events: {} } });
  const run = rig.stopping(await stage.enact({ mock: ['B'] }));
  async function publish(): Promise<void> {
    await run.broker().publish('paid', {}, { from: 'A' });
    await run.settled(PATIENTLY);
  }

  await publish();
  expect(() => expect(run).toConformTo(model)).toThrow(/A still owes this message[^]*never arrived/);
  await run.reset();
  run.mock('B').returnFor('paid', new MockResponse());
  await publish();
  expect(run).toConformTo(model);
});

test('no message at all neither conforms nor deviates', async () => {
  const model = await drawn(...SHOP);

  expect(() => expect(new Trace()).toConformTo(model)).toThrow('which is empty');
  expect(() => expect(new Trace()).not.toConformTo(model)).toThrow('which is empty');
});

test('a descriptor maps a task to a pattern', async () => {
  const descriptor = `
version: 1
roles: { A: {}, B: {} }
model: { file: ${JSON.stringify(FILE)}, operations: { cancel: { operation: pay, body: { amount: 0 } } } }`;
  const run = rig.stopping(
    await (await Choreography.load(save(descriptor, 'shop.yaml'))).enact({ mock: ['B'] }),
  );

  expect(Trace.from([{ from: 'A', to: 'B', operation: 'pay', body: { amount: 0 } }])).toConformTo(run.model);
  expect(Trace.from([{ from: 'A', to: 'B', operation: 'pay', body: { amount: 1 } }])).not.toConformTo(
    run.model,
  );
});
