import path from 'node:path';
import * as grpc from '@grpc/grpc-js';
import {
  assertRole,
  Choreography,
  exploreFaults,
  messageMutants,
  never,
  not,
  relation,
  Role,
  sameMessages,
  Service,
  Trace,
  type GrpcClient,
} from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { choreography, definitions, flows, judge, modelOf, save, task } from '../conformance/support/bpmn';
import { useFolder } from '../report/reported-run';
import { role, service, start, TEA } from './choreography-shop';

const CHECK = { operation: 'Health/Check' };
const folder = useFolder();

/** It checks the stock's health without a pause. */
async function startAnxiousCart(env: Readonly<Record<string, string>>): Promise<() => void> {
  const stop = await start(env);
  const stock = new grpc.Client(env.STOCK_ADDR, grpc.credentials.createInsecure());
  const bytes = (buffer: Buffer): Buffer => buffer;
  const check = () =>
    stock.makeUnaryRequest(`/grpc.health.v1.Health/Check`, bytes, bytes, Buffer.alloc(0), () => 0);
  const timer = setInterval(check, 15);
  return () => (clearInterval(timer), stock.close(), stop());
}

const ADDING = [task('Add', 'A>B'), task('Reserve', 'B>C'), flows('Add Reserve')];
const ROLES = { A: 'shopper', B: 'cart', C: 'stock' };

const shop = (stock: Role) =>
  new Choreography({
    model: { file: save(definitions(choreography(...ADDING))), roles: ROLES },
    tester: 'shopper',
    roles: [new Role('shopper'), role('cart'), stock],
    services: [
      new Service({
        name: 'cart',
        start: startAnxiousCart,
        env: { STOCK_ADDR: '${stock.host}:${stock.port}' },
      }),
      // It has no health service, so each check fails.
      service('stock'),
    ],
  });

describe.each([
  ['a contract', role('stock')],
  ['no contract', new Role('stock')],
])('health checks of a role with %s', (_title, stock) => {
  const run = useChoreography(shop(stock));
  const add = () => run.client<GrpcClient>('cart').request('Add', TEA);
  const checked = () => run.trace.waitFor({ ...CHECK, kind: 'fault' }, { count: 2 });

  test('let the run settle, and count only for a pattern or a rule that names them', async () => {
    await Promise.all([add(), checked()]);
    await run.settled({ quietFor: 200 });

    expect(run).toHaveMessage({ from: 'cart', to: 'stock' }, 1);
    expect(run).not.toHaveMessage({ kind: 'fault' });
    await expect(run).toSatisfyRule(
      never({ allOf: [not({ operation: /Add|Reserve/ }), not({ kind: 'response' })] }),
    );
    expect(() => expect(run).not.toHaveMessage(CHECK)).toThrow('Expected no message');
    expect(run.edge('cart', 'stock').trace).toHaveMessage(CHECK);
    expect(messageMutants(run).filter(({ id }) => id.includes('Health'))).toEqual([]);
    expect(run.timeline()).not.toMatch(/cart -> stock Health/);
  });

  test('are no deviation unless the model draws them, also in a saved trace', async () => {
    await Promise.all([add(), checked()]);
    await run.settled();
    await run.trace.save(path.join(folder, 'checks.jsonl'));

    expect(run).toConformTo(run.model);
    expect(await Trace.load(path.join(folder, 'checks.jsonl'))).toConformTo(run.model);
    const oneCheck = await modelOf(choreography(task('Check', 'B>C')), { roles: { B: 'cart', C: 'stock' } });
    expect(judge(oneCheck, run.trace.filter(CHECK))).toMatch(/^deviates/);
  });

  test('get only the faults that name them', async () => {
    const onAny = run.edge('cart', 'stock').on({}, { nth: 1 }).fail('ABORTED');
    await run.edge('cart', 'stock').on(CHECK, { nth: 2 }).delay(1).fired();

    await expect(add()).rejects.toMatchObject({ code: 'ABORTED' });
    expect(await onAny.fired()).toMatchObject({ operation: 'StockService/Reserve' });
  });

  test('overtake no message that waits to be reordered', async () => {
    run.edge('cart', 'stock').on({ operation: 'Reserve' }).reorder({ within: 300 });
    await add();

    expect(() => run.verify()).toThrow('never fired');
    await run.reset();
  });

  test('are neither explored nor compared', async () => {
    const common = { observe: run, settle: { quietFor: 0 } };
    const scenario = () => Promise.all([add(), checked()]).then(() => 'added');
    const same = { name: 'same', source: [1], run: scenario, followUp: () => 2, expect: sameMessages() };

    await expect(relation({ ...common, ...same })).toHold();
    const faulted = new Set<string | undefined>();
    const invariant = ({ trace }) =>
      trace.messages.forEach((one) => one.injected[0] && faulted.add(one.operation));
    expect(await exploreFaults({ ...common, scenario, invariant, faults: ['fail'], maxFaults: 1 })).toHold();
    expect([...faulted]).toEqual(['StockService/Reserve']);
  });
});

test("a test's own health check is a call like any other", async () => {
  await using run = await new Choreography({ roles: [role('stock')] }).enact();
  await run.client<GrpcClient>('stock').request('Health/Check');

  expect(run).toHaveMessage({ from: 'test' }, 1);
});

test('a service that checks the health of its partners plays its role', async () => {
  const town = shop(role('stock'));
  const checks = { choreography: town, protocol: { quietFor: 200 } };

  await expect(assertRole(town.role('cart'), town.service('cart'), checks)).resolves.toBeUndefined();
});
