import path from 'node:path';
import { ScalabilityResult } from 'choreo-rehearsal';

test('a scalability result of version 1 opens', async () => {
  const result = await ScalabilityResult.load(path.join(__dirname, 'fixtures/scalability-1.json'));

  expect(result).toMatchObject({
    name: 'Price list',
    verdict: 'degrades',
    degradesAt: 3,
    parameterNames: ['rate', 'nodes'],
  });
  expect(result.steps).toMatchObject([
    { parameters: [20, 1], mean: 50, standing: 'baseline' },
    { standardDeviation: NaN, confidenceInterval: { low: -Infinity, high: Infinity }, standing: 'unclear' },
    { mean: 100, standing: 'worse' },
  ]);
  expect(result.toSvg()).toContain('Price list: degrades.');
});
