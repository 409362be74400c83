import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { exploreScalability, LocalDeployer } from 'choreo-rehearsal';
import { BRIEF, engineCases, RATE } from '../../features/load/engine-cases';
import { priceReply, StoreRig } from '../../support/store-rig';
import { tool } from './tools';

const rig = new StoreRig();
const k6 = { engine: 'k6', k6: { command: tool('k6') } } as const;

engineCases(rig, k6);

test('an exploration runs through k6', async () => {
  const calls: unknown[][] = [];
  await using deployer = new LocalDeployer({
    async startNode() {
      const node = await rig.soapServer();
      calls.push(node.calls);
      return { url: node.url, stop() {} };
    },
  });
  const { steps } = await exploreScalability(
    { steps: 3, scale: [20, 1], progress: false },
    async (rate, nodes) => {
      const client = rig.client({ url: await deployer.scale('store', nodes) });
      return client.multipleRequest('getPrice', 'milk', rate, { ...BRIEF, ...k6, duration: 500 });
    },
  );

  expect(steps.map(({ count, errorRate, mean }) => [count, errorRate, mean > 0])).toEqual([
    [10, 0, true],
    [20, 0, true],
    [30, 0, true],
  ]);
  expect(calls.flat()).toHaveLength(60);
  expect(calls[2]).not.toEqual([]);
});

test('a saved script runs by itself, against another origin and with its credentials from the environment', async () => {
  const saveScript = rig.files({ 'load.js': '' });
  const [first, second] = [
    await rig.partner({ body: priceReply() }),
    await rig.partner({ body: priceReply() }),
  ];
  await rig
    .client(first, { auth: { bearer: 'old' } })
    .multipleRequest('getPrice', 'milk', RATE, { ...BRIEF, k6: { saveScript } });
  const { stdout } = await promisify(execFile)(
    tool('k6'),
    ['run', '--no-usage-report', '--address=', saveScript],
    {
      env: { ...process.env, ORIGIN: second.url, HEADER_AUTHORIZATION: 'Bearer new' },
    },
  );

  expect(stdout).toContain('planned_latency');
  expect(second.seen.map(({ headers, body }) => [headers.authorization, String(body)])).toEqual(
    first.seen.map(({ body }) => ['Bearer new', String(body)]),
  );
});

test('the segments of a distributed run share the sends between them', async () => {
  const saveScript = rig.files({ 'load.js': '' });
  const store = await rig.soapServer();
  const names = Array.from({ length: 10 }, (_, index) => `product ${index}`);
  await rig
    .client(store)
    .multipleRequest('getPrice', names, RATE, { ...BRIEF, cycle: true, k6: { saveScript } });
  store.calls.length = 0;
  for (const segment of ['0:1/2', '1/2:1']) {
    const share = [`--execution-segment=${segment}`, '--execution-segment-sequence=0,1/2,1'];
    await promisify(execFile)(tool('k6'), ['run', '--no-usage-report', '--address=', ...share, saveScript]);
  }

  expect(store.calls.map((call) => (call as { name: string }).name).sort()).toEqual(names);
});
