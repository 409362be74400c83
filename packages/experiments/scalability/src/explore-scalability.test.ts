import { LoadResult, type Utilisation } from '@rehearsal/load';
import { exploreScalability } from './explore-scalability';
import type { ScalabilityOptions } from './scalability-options';
import type { ScalabilityResult } from './scalability-result';

interface Recorded {
  readonly latency?: number;
  /** Of 200 sends. */
  readonly failed?: number;
  readonly dropped?: number;
  readonly throughput?: number;
  readonly generatorLag?: number;
  readonly busy?: Utilisation;
}

function loadResult(rate: number, recorded: Recorded = {}): LoadResult {
  const { latency = 50, failed = 0, dropped = 0, throughput = rate, generatorLag = 0, busy } = recorded;
  const succeeded = 200 - failed - dropped;
  const latencies = Float64Array.from({ length: succeeded }, (_, index) => latency + (index % 3));
  const errors = failed > 0 ? [['HTTP 503', failed] as const] : [];
  const totals = {
    start: 0,
    end: 0,
    latencies,
    succeeded,
    failed,
    dropped,
    late: 0,
    errors,
    throughput,
    generatorLag,
  };
  return new LoadResult(
    { rate, warmUp: 0 } as ConstructorParameters<typeof LoadResult>[0],
    totals,
    busy ? [busy] : [],
  );
}

function explore(steps: Recorded[], options: Partial<ScalabilityOptions> = {}): Promise<ScalabilityResult> {
  return exploreScalability(
    { steps: steps.length, scale: [10, 1], progress: false, ...options },
    (...[rate]) => loadResult(Number(rate), steps[Number(rate) / 10 - 1]),
  );
}

const BALANCER = { part: 'balancer', role: 'store', busy: 0.95 } as const;

test.each<[string, Recorded[], string, string]>([
  [
    'fast failures',
    [{}, { latency: 1, failed: 100 }],
    'degrades',
    '50% of its requests failed, where 1% may (allowedErrorRate). Most often: HTTP 503.',
  ],
  ['nothing but failures', [{}, { failed: 200 }], 'degrades', '100% of its requests failed'],
  ['dropped sends', [{}, { dropped: 50 }], 'degrades', 'Most often: dropped unsent.'],
  // SciPy puts Wilson's lower bound for 7 of 200 at 1.7%.
  ['7 failures', [{}, { failed: 7 }], 'degrades', '3.5% of its requests failed'],
  ['3 failures', [{}, { failed: 3 }], 'inconclusive', '1.5% of its requests failed'],
  ['1 failure', [{}, { failed: 1 }], 'scales', 'With 95% confidence'],
  [
    'failures from the start',
    [{ failed: 200 }, { failed: 200 }],
    'inconclusive',
    'cannot serve as the baseline. 100%',
  ],
  [
    'a busy balancer',
    [{}, { latency: 500, busy: BALANCER }],
    'inconclusive',
    'The balancer of "store" was busy 95% of the time.',
  ],
  [
    'a busy balancer at first',
    [{ latency: 500, busy: BALANCER }, { latency: 500 }],
    'inconclusive',
    'cannot serve as the baseline',
  ],
  ['a busy balancer that did no harm', [{}, { busy: BALANCER }], 'scales', 'With 95% confidence'],
  [
    'a busy event loop',
    [{}, { dropped: 90, busy: { part: 'event loop', busy: 1 } }],
    'inconclusive',
    'the record option',
  ],
  [
    'a busy machine',
    [{}, { latency: 500, busy: { part: 'machine', busy: 0.99 } }],
    'degrades',
    'processors were 99% busy',
  ],
  [
    'a generator that lags',
    [{}, { latency: 500, generatorLag: 400 }],
    'inconclusive',
    'ran 400 ms behind its plan',
  ],
])('%s', async (_, steps, verdict, reason) => {
  const result = await explore(steps);

  expect(result.verdict).toBe(verdict);
  expect(result.reason).toContain(reason);
  expect(result.toSvg()).not.toContain('NaN');
});

test('it stops at the error limit', async () => {
  const result = await explore([{}, { failed: 50 }, {}], { stopAt: { errorRate: 0.1 } });

  expect(result.steps).toHaveLength(2);
  expect(result.reason).toContain('passed stopAt.errorRate, 10%.');
});

test('with the load alone growing, the capacity is bracketed by the tolerance or by the latency limit', async () => {
  const steps = [{}, {}, { latency: 100 }, { latency: 900 }];
  const scale = [10, { fixed: 1 }];

  expect(String(await explore(steps, { scale }))).toContain(
    'Capacity: at least 20 requests a second, and less than 30.',
  );
  expect((await explore(steps, { scale, stopAt: { latency: 200 } })).capacity).toEqual({
    rate: 30,
    exceededAt: 40,
  });
  expect((await explore([{}, {}], { scale })).capacity).toEqual({ rate: 20 });
  expect((await explore(steps)).capacity).toBeUndefined();
});

test('the law predicts only from steps that were saturated', async () => {
  const nodes = [1, 2, 3, 4, 5, 6];
  const saturated = await explore(
    nodes.map((count) => ({ throughput: (8 * count) / (1 + 0.2 * (count - 1)) })),
  );
  const idle = await explore(nodes.map(() => ({})));

  expect(saturated.scalabilityLaw?.contention).toBeCloseTo(0.2, 4);
  expect(saturated.scalabilityLaw?.unsaturatedSteps).toEqual([]);
  expect(String(idle)).toContain('It predicts nothing, because 6 steps kept up with the load');
});
