import { explore, queueTimes } from './synthetic';

// The expected figures were worked out with NumPy and SciPy.

test('the mean, the standard deviation and the percentiles', async () => {
  const [step] = (await explore([[12.1, 9.8, 14.3, 11.0, 30.5, 10.2, 13.7, 9.9, 18.4, 12.6]])).steps;

  expect(step).toMatchObject({
    count: 10,
    mean: expect.closeTo(14.25, 9) as number,
    standardDeviation: expect.closeTo(6.277163195, 8) as number,
  });
  expect(Object.values(step?.percentiles ?? {}).map((value) => value.toFixed(3))).toEqual([
    '12.350',
    '19.610',
    '25.055',
    '29.411',
  ]);
});

test.each([
  [0.95, -3.119873261, 6.719873261],
  [0.99, -6.358476898, 9.958476898],
])("a few uncorrelated values get Student's interval, at %s", async (confidence, low, high) => {
  const [step] = (await explore([[-2, 5, -1, 7, 0]], { confidence })).steps;

  expect(step?.confidenceInterval.low).toBeCloseTo(low, 7);
  expect(step?.confidenceInterval.high).toBeCloseTo(high, 7);
});

test('values with a slow wave in them get the interval of ten batches', async () => {
  const values = Array.from(
    { length: 200 },
    (_, index) => ((index * 37) % 23) + 10 + 6 * Math.sin(index / 9),
  );
  const [step] = (await explore([values])).steps;

  expect(step?.confidenceInterval.low).toBeCloseTo(19.112214574, 7);
  expect(step?.confidenceInterval.high).toBeCloseTo(23.95307265, 7);
});

describe('a queue whose mean time is 10 / (1 - 0.7)', () => {
  const MEAN = 10 / 0.3;
  const SEEDS = Array.from({ length: 100 }, (_, index) => index + 1);

  test('a long run measures it', async () => {
    const [step] = (await explore([queueTimes(0.7, 10, 200_000, 1)])).steps;

    expect(Math.abs(Number(step?.mean) / MEAN - 1)).toBeLessThan(0.03);
    expect(Math.abs(Number(step?.percentiles.p95) / (MEAN * Math.log(20)) - 1)).toBeLessThan(0.05);
  });

  test.each([
    ['mean', MEAN],
    ['p90', MEAN * Math.log(10)],
  ] as const)('the interval of the %s holds the truth', async (statistic, truth) => {
    const { steps } = await explore(
      SEEDS.map((seed) => queueTimes(0.7, 10, 4000, seed)),
      { statistic, steps: 100 },
    );
    const hits = steps.filter(({ confidenceInterval: { low, high } }) => low <= truth && truth <= high);
    const narrow = steps.filter(({ confidenceInterval: { low, high } }) => high - low < truth);

    expect(hits.length).toBeGreaterThanOrEqual(90);
    expect(narrow.length).toBeGreaterThanOrEqual(80);
  });

  test('which one that took the values as independent would mostly miss', async () => {
    const { steps } = await explore(SEEDS.map((seed) => queueTimes(0.7, 10, 4000, seed)));
    const hits = steps.filter(
      ({ mean, standardDeviation, count }) =>
        Math.abs(mean - MEAN) < (1.96 * standardDeviation) / Math.sqrt(count),
    );

    expect(hits.length).toBeLessThan(50);
  });
});

test('the Universal Scalability Law is the least-squares fit, and marks what it extrapolates', async () => {
  const throughputs = [98, 191, 262, 322, 351, 390, 398, 411].map((value) => [value, value]);
  const measure = { name: 'throughput', better: 'higher' } as const;
  const result = await explore(throughputs, { measure });
  const law = result.scalabilityLaw;

  expect(law?.singleNodeThroughput).toBeCloseTo(100.9473, 3);
  expect(law?.contention).toBeCloseTo(0.0413595, 5);
  expect(law?.coherency).toBeCloseTo(0.0122012, 6);
  expect(law?.rSquared).toBeCloseTo(0.998656, 5);
  expect(law?.peak).toMatchObject({ nodes: 9, extrapolated: true });
  expect(law?.predict(20).throughput).toBeCloseTo(314.365, 2);
  expect([0.5, 1, 8, 20].map((nodes) => law?.predict(nodes).extrapolated)).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect(String(result)).toContain('with 9 nodes (an extrapolation)');
  expect(result.toSvg()).toContain('the dashed part is an extrapolation');
  expect((await explore(throughputs.slice(0, 5), { measure })).scalabilityLaw).toBeUndefined();
});

test('throughput in proportion to the nodes has no contention and no peak', async () => {
  const result = await explore(
    [1, 2, 3, 4, 5, 6].map((nodes) => [50 * nodes]),
    { measure: { better: 'higher' } },
  );

  expect(result.scalabilityLaw).toMatchObject({ contention: 0, coherency: 0, peak: undefined });
});
