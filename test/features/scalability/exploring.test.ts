import path from 'node:path';
import {
  ExplorationError,
  exploreScalability,
  ExponentialIncrease,
  LinearIncrease,
  LocalDeployer,
  QuadraticIncrease,
  ScalabilityResult,
  type ScalabilityOptions,
} from 'choreo-rehearsal';
import { failureOf, StoreRig } from '../../support/store-rig';
import { around } from './synthetic';

const rig = new StoreRig();
const QUIET = { steps: 3, scale: [20, 1], progress: false } as const;

test.each([
  [LinearIncrease, [3, 6, 9, 12]],
  [ExponentialIncrease, [3, 6, 12, 24]],
  [QuadraticIncrease, [3, 12, 27, 48]],
  [(initial: number, step: number) => initial + step, [4, 5, 6, 7]],
])('a parameter grows by its function: %#', async (scalabilityFunction, expected) => {
  const body = jest.fn(() => [1, 1]);
  const { steps } = await exploreScalability({ ...QUIET, steps: 4, scale: [3], scalabilityFunction }, body);

  expect(body.mock.calls).toEqual(expected.map((value) => [value]));
  expect(steps.map(({ parameters }) => parameters)).toEqual(body.mock.calls);
});

test('a parameter may have its own function and name, or stay fixed', async () => {
  const result = await exploreScalability(
    {
      ...QUIET,
      scale: [10, { initial: 1, scalabilityFunction: ExponentialIncrease, name: 'pods' }, { fixed: 'milk' }],
    },
    (rate, nodes, product) => new Float64Array([rate / nodes, product.length]),
  );

  expect(result.parameterNames).toEqual(['rate', 'pods', 'product']);
  expect(result.steps.at(-1)?.parameters).toEqual([30, 4, 'milk']);
});

test('progress shows before the next step begins, with fake timers too', async () => {
  const events: string[] = [];
  jest.useFakeTimers();
  await exploreScalability(
    { steps: 2, scale: [5], name: 'Prices', progress: (line) => events.push(line) },
    (rate) => {
      events.push(`run ${rate}`);
      return [7, 7];
    },
  ).finally(() => jest.useRealTimers());

  expect(events).toEqual([
    'run 5',
    'Prices [1/2] Step 1 (rate 5): mean latency 7.00 ms, baseline',
    'run 10',
    'Prices [2/2] Step 2 (rate 10): mean latency 7.00 ms, within',
  ]);
});

test.each([
  [{ steps: 0 }, 'steps must be a whole number, 1 or more, not 0.'],
  [{ steps: 2.5 }, 'steps must be a whole number'],
  [{ steps: 1e9 }, 'steps must be 1000 or fewer'],
  [{ scale: [-20, 1] }, 'The initial value of rate must be a number above 0, not -20.'],
  [{ scale: [] }, 'scale must list the initial value of each parameter'],
  [{ scale: [20] }, 'The body takes 2 parameters, but scale gives 1.'],
  [{ scale: ['20', 1] }, 'The scale of rate must be a number'],
  [{ scale: [20, { fixed: {} }] }, 'The fixed value of nodes must be'],
  [{ scale: [20, { inital: 1 }] }, 'Did you mean "initial"?'],
  [{ scalabilityFunction: 'linear' }, 'such as LinearIncrease'],
  [
    { scalabilityFunction: (value: number, step: number) => value * (3 - step) },
    'rate at step 3 must be a number above 0',
  ],
  [{ tolerence: 0.1 }, 'Did you mean "tolerance"?'],
  [{ tolerance: -1 }, 'tolerance must be 0 or more'],
  [{ confidence: 95 }, 'confidence must be from 0.5 to below 1'],
  [{ statistic: 'median' }, 'a percentile such as "p95"'],
  [{ measure: 'throughput' }, 'measure must be an object'],
  [{ stopAt: { errorRate: 5 } }, 'such as 0.05 for 5%'],
  [{ save: 'result.csv' }, 'ending in .json or .svg'],
])('%j is refused before any step runs', async (options, problem) => {
  const calls: number[] = [];
  const error = await failureOf(
    exploreScalability({ ...QUIET, ...options } as ScalabilityOptions<[number, number]>, (rate, nodes) =>
      calls.push(rate, nodes),
    ),
  );

  expect([error.name, calls]).toEqual(['UsageError', []]);
  expect(error.message).toContain(problem);
});

describe('a step that cannot be run keeps those before it', () => {
  test.each<[string, () => unknown, string]>([
    ['an empty list', () => [], 'The body returned an empty result'],
    ['no return', () => undefined, 'not undefined. Is a return missing?'],
    ['a NaN', () => [1, NaN], 'Value 2 of the result is NaN'],
    [
      'a negative rate',
      async () => rig.client(await rig.partner({})).multipleRequest('getPrice', 'milk', -5),
      'must be a number above 0, not -5.',
    ],
    ['a body that hangs', () => new Promise(() => {}), 'It took more than 1500 ms (stepTimeout).'],
    [
      'a node that will not start',
      async () => {
        await using deployer = new LocalDeployer({
          startNode: () => Promise.reject(new Error('No memory.')),
        });
        await deployer.scale('store', 1);
      },
      'Node 1 of 1 for "store" did not start. No memory.',
    ],
  ])('%s', async (name, fail, problem) => {
    const save = path.join(rig.files({ folder: '' }), '../new/result.json');
    const stepTimeout = name === 'a body that hangs' ? 1500 : undefined;
    const error = await failureOf(
      exploreScalability({ ...QUIET, save, stepTimeout }, (_, nodes) =>
        nodes < 3 ? around(50) : (fail() as number[]),
      ),
    );

    expect(error).toBeInstanceOf(ExplorationError);
    expect(error.message).toMatch(/^Step 3 \(_ 60, nodes 3\) of 3 failed\. [^]*baseline\n.*within$/);
    expect(error.message).toContain(problem);
    for (const result of [(error as ExplorationError).result, await ScalabilityResult.load(save)]) {
      expect(result).toMatchObject({ verdict: 'inconclusive', steps: [{ number: 1 }, { number: 2 }] });
    }
  });
});
