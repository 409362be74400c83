import path from 'node:path';
import { formula, relation, type RSClient } from 'choreo-rehearsal';
import { useChoreography } from 'choreo-rehearsal/jest';
import { BUILDINGS, CHANGES, type Request } from './changes';
import { WRITTEN } from './written-relations';

const run = useChoreography(path.join(__dirname, '..', 'lift.yaml'));
const simulate = (request: Request): Promise<unknown> =>
  run.client<RSClient>('dispatcher').request('simulate', request);

test('the nearer lift takes the first call, and the other the second', async () => {
  const calls = [
    { floor: 6, destination: 9, time: 1 },
    { floor: 7, destination: 0, time: 0 },
  ];

  const { body } = await run
    .client<RSClient>('dispatcher')
    .request('simulate', { body: { lifts: [0, 9], calls } });

  expect(body.value).toEqual({ averageWait: (4 + 12) / 2, distance: 2 + 7 + 6 + 3, movements: 4 });
});

test.each(Object.keys(CHANGES) as (keyof typeof CHANGES)[])('the relations for %s hold', async (name) => {
  const written = relation({
    name,
    source: BUILDINGS,
    followUp: CHANGES[name],
    run: simulate,
    expect: WRITTEN[name].map((text) => formula(text)),
  });

  await expect(written).toHold({ runs: 50 });
});
