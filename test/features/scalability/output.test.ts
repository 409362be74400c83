import { readFileSync } from 'node:fs';
import path from 'node:path';
import { SaxesParser } from 'saxes';
import { ScalabilityResult } from 'choreo-rehearsal';
import { SoapRig } from '../../support/soap-rig';
import { around, explore } from './synthetic';

const rig = new SoapRig();

/** Throws unless it is well-formed. */
function read(svg: string): { text: string; barHeights: number[] } {
  const found = { text: '', barHeights: [] as number[] };
  const parser = new SaxesParser();
  parser.on('text', (text) => (found.text += ` ${text}`));
  parser.on('opentag', ({ attributes }) => {
    expect(Object.values(attributes).join()).not.toMatch(/NaN|Infinity|undefined/);
    const [, bottom = 0, , top = 0] = String(attributes.points).split(/[ ,]/).map(Number);
    if (attributes.class === 'error-bar') found.barHeights.push(bottom - top);
  });
  parser.write(svg).close();
  return found;
}

test('a result prints as a table', async () => {
  const result = await explore(
    [
      [10, 10, 10],
      [1200, 1200, 1200],
    ],
    { name: 'Prices' },
  );

  expect(String(result).split('\n').slice(0, 5)).toEqual([
    'Prices: latency in ms',
    'step  rate  nodes  mean    sd   p50   p95   p99  mean, 95% CI   change  standing',
    '   1    20      1  10.0  0.00  10.0  10.0  10.0  10.0 to 10.0           baseline',
    '   2    40      2  1200  0.00  1200  1200  1200  1200 to 1200  +11900%     worse',
    '',
  ]);
});

test('it is the same after saving and loading, unknown and unbounded figures included', async () => {
  const file = rig.files({ 'result.json': '' });
  const result = await explore([around(50), [55], around(90)]);
  await result.save(file);
  const loaded = await ScalabilityResult.load(file);

  expect(loaded.steps[1]).toMatchObject({
    standardDeviation: NaN,
    confidenceInterval: { low: -Infinity, high: Infinity },
  });
  expect(loaded).toEqual(result);
  expect(loaded.toSvg()).toBe(result.toSvg());
});

test.each([
  [
    '{ "format": "rehearsal-scalability", "version": 2 }',
    'has format version 2, and this release reads up to 1',
  ],
  ['{ "name": "a-package" }', /needs the key "format"\.$/],
  ['{ "format": "rehearsal-scalability", "version": 1, "steps": [', 'result.json:1'],
  ['', 'this scalability result is empty'],
])('the file %j is refused', async (text, problem) => {
  await expect(ScalabilityResult.load(rig.files({ 'result.json': text }))).rejects.toThrow(problem);
});

test('the plot has an error bar for each step, as long as its interval', async () => {
  const file = path.join(rig.files({ folder: '' }), '../plot.svg');
  const { steps } = await explore([around(50, 1, 20), around(50, 2, 2000)], { save: file });
  const [wide = 0, narrow = 0] = steps.map(({ confidenceInterval: { low, high } }) => high - low);
  const { barHeights } = read(readFileSync(file, 'utf8'));

  expect(barHeights).toHaveLength(2);
  expect(Number(barHeights[0]) / Number(barHeights[1]) / (wide / narrow)).toBeCloseTo(1, 0);
});

test('results are overlaid, and their names stay text', async () => {
  const one = await explore([around(50), around(50)], { name: '<script>&' });
  const overlay = await explore([around(50), around(9000), [3]], { name: 'Locked' });
  const { text, barHeights } = read(one.toSvg({ overlay }));

  expect(barHeights).toHaveLength(5);
  expect(text).toMatch(/logarithmic[^]*<script>&: scales\.[^]*Locked: degrades\./);
});

test.each([
  [[[0, 0]]],
  [
    [
      [-5, -7],
      [4, 9],
    ],
  ],
  [
    [
      [1e-9, 2e-9],
      [1e12, 2e12],
    ],
  ],
])('%j can be plotted', async (steps) => {
  expect(read((await explore(steps)).toSvg()).barHeights).toHaveLength(steps.length);
});

test('results that measure different things are not overlaid', async () => {
  const overlay = await explore([[1, 1]], { name: 'Tail', statistic: 'p95' });

  await expect(explore([[1, 1]]).then((result) => result.toSvg({ overlay }))).rejects.toThrow(
    '"Tail" shows p95 latency in ms, so it cannot be laid over "Scalability", which shows mean latency in ms.',
  );
});
