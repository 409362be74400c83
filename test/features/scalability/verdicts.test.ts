import 'choreo-rehearsal/jest';
import { around, explore, queueTimes } from './synthetic';

const levels = (...means: number[]): number[][] => means.map((mean, index) => around(mean, index + 1));

test.each([
  ['level', levels(50, 50, 50, 50), 'scales'],
  [
    'constant',
    [
      [10, 10, 10],
      [10, 10, 10],
    ],
    'scales',
  ],
  [
    'all zero',
    [
      [0, 0, 0],
      [0, 0, 0],
    ],
    'scales',
  ],
  ['getting better', levels(50, 30, 10), 'scales'],
  ['20% worse', levels(50, 55, 60), 'scales'],
  ['30% worse', levels(50, 55, 65), 'degrades'],
  ['worse in the middle only', levels(50, 100, 50), 'degrades'],
  [
    'few and far apart',
    [
      [9, 10, 11],
      [99, 100, 101],
    ],
    'degrades',
  ],
  [
    'few and noisy',
    [
      [10, 30, 20],
      [35, 12, 25],
    ],
    'inconclusive',
  ],
  ['level but for one stall', [around(5), around(5).with(100, 3000)], 'inconclusive'],
])('latencies that are %s', async (_, steps, verdict) => {
  expect((await explore(steps)).verdict).toBe(verdict);
});

test('degrades names the first step that is worse', async () => {
  const result = await explore(levels(50, 51, 100, 200));

  expect(result.degradesAt).toBe(3);
  expect(result.steps.map(({ standing }) => standing)).toEqual(['baseline', 'within', 'worse', 'worse']);
  expect(result.reason).toMatch(
    /^Step 3 \(rate 60, nodes 3\) is worse than the first\. Its mean latency is [\d.]+ ms against [\d.]+ ms at step 1 \(\+\d+%\), past the tolerance of 25%\.$/,
  );
});

test.each(['mean', 'p50', 'p95'] as const)(
  'a queue that grows without end degrades, by its %s',
  async (statistic) => {
    const growing = around(50).map((latency, index) => latency + 3 * index);

    expect((await explore([around(50), growing], { statistic })).verdict).toBe('degrades');
  },
);

test('equal queues seldom degrade, and a doubled one never scales', async () => {
  const verdicts = async (service: number): Promise<string[]> => {
    const runs = Array.from({ length: 100 }, (_, run) =>
      explore([10, 10, 10, service].map((time, step) => queueTimes(0.8, time, 1000, run * 4 + step))),
    );
    return (await Promise.all(runs)).map(({ verdict }) => verdict);
  };

  expect((await verdicts(10)).filter((verdict) => verdict === 'degrades').length).toBeLessThanOrEqual(5);
  expect(await verdicts(20)).not.toContain('scales');
});

test('the tolerance, the statistic and the direction are the user’s', async () => {
  const slowTail = [
    around(50, 1, 1000),
    around(50, 2, 1000).map((value, index) => (index % 10 === 0 ? 3 * value : value)),
  ];
  const measure = { name: 'hit rate', better: 'higher' } as const;

  expect((await explore(levels(50, 70), { tolerance: 0.5 })).verdict).toBe('scales');
  expect((await explore(levels(50, 55), { tolerance: 0.05 })).verdict).toBe('degrades');
  expect((await explore(slowTail)).verdict).toBe('scales');
  expect((await explore(slowTail, { statistic: 'p95' })).verdict).toBe('degrades');
  expect((await explore(levels(50, 40, 500), { measure })).verdict).toBe('scales');
  expect((await explore(levels(50, 35), { measure })).reason).toContain(
    'is worse than the first. Its mean hit rate',
  );
  expect(
    (
      await explore([
        [-10, -10],
        [-8, -8],
      ])
    ).verdict,
  ).toBe('scales');
  expect(
    (
      await explore([
        [-10, -10],
        [-7, -7],
      ])
    ).verdict,
  ).toBe('degrades');
});

test.each([
  [levels(50), {}, 'One step has nothing to be compared with. Raise steps to 2 or more.'],
  [[[10], [10]], {}, '1 value cannot bound it. Return more values.'],
  [[around(50, 1, 30), around(50, 2, 30)], { statistic: 'p99' }, '30 values cannot bound it.'],
  [[around(50, 1, 10), around(61, 2, 10)], {}, /either side of the tolerance of 25%\. Return more values/],
  [levels(50, 50), { scalabilityFunction: (initial: number) => initial }, 'No parameter grows.'],
] as const)('inconclusive says why, and what to change: %#', async (steps, options, reason) => {
  const result = await explore(steps, options);

  expect(result.verdict).toBe('inconclusive');
  expect(result.reason).toMatch(reason);
});

test('it stops after a step that passes the latency limit', async () => {
  const degraded = await explore(levels(50, 300, 400), { stopAt: { latency: 200 } });
  const unfinished = await explore(levels(50, 55, 55), { stopAt: { latency: 52 } });

  expect([degraded.verdict, degraded.steps.length]).toEqual(['degrades', 2]);
  expect(unfinished.verdict).toBe('inconclusive');
  expect(unfinished.reason).toBe(
    'Only 2 of 3 steps were run. The mean latency of step 2 passed stopAt.latency, 52.0 ms.',
  );
});

test('toScale fails on a verdict that proves nothing, even under not, unless it is allowed', async () => {
  const [good, bad, unclear] = await Promise.all(
    [levels(5, 5), levels(5, 9), [[5], [5]]].map((steps) => explore(steps)),
  );

  expect(good).toScale();
  expect(bad).not.toScale();
  expect(() => expect(bad).toScale()).toThrow(/worse\n\nVerdict: degrades/);
  expect(() => expect(unclear).toScale()).toThrow("give allow: 'inconclusive'");
  expect(() => expect(unclear).not.toScale()).toThrow('Verdict: inconclusive');
  expect(unclear).toScale({ allow: 'inconclusive' });
  expect(() => expect(Promise.resolve(good)).toScale()).toThrow('Is an await missing?');
});
