import { readFileSync } from 'node:fs';
import type { RequestLoadOptions } from 'choreo-rehearsal';
import { priceReply, StoreRig } from '../../support/store-rig';
import { BRIEF, engineCases, RATE } from './engine-cases';

const rig = new StoreRig();

engineCases(rig, {});

test('a one-way operation may be answered with nothing, under fake timers too', async () => {
  const client = rig.client(await rig.partner({ status: 202 }));
  const input = (await client.contract()).operation('restock').sample('request', { seed: 1 });
  jest.useFakeTimers();
  const result = await client
    .multipleRequest('restock', input, RATE, BRIEF)
    .finally(() => jest.useRealTimers());

  expect(result.succeeded).toBe(10);
});

test.each<[unknown, unknown, unknown, string]>([
  ['milk', -5, {}, 'The rate per second of multipleRequest must be a number above 0, not -5.'],
  ['milk', NaN, {}, 'must be a number above 0, not NaN.'],
  ['milk', 5, { duration: 0 }, 'duration must be a number above 0'],
  ['milk', 5, { warmup: 0 }, 'Did you mean "warmUp"?'],
  ['milk', 5, { arrivals: 'poison' }, 'Did you mean "poisson"?'],
  ['milk', 5, { cycle: true }, 'must be a list of one or more inputs'],
  ['milk', 2, 50, 'Give several fields as one object.'],
  [{ nme: 'milk' }, 5, {}, 'nme'],
  [
    'milk',
    5,
    { engine: 'k6', k6: { command: '/no/such/k6' } },
    'needs the program "/no/such/k6", which was not found. Install k6',
  ],
])('%j at %s with %j is refused, and nothing is sent', async (input, rate, options, problem) => {
  const partner = await rig.partner({});
  const load = rig
    .client(partner)
    .multipleRequest('getPrice', input, rate as number, options as RequestLoadOptions);

  await expect(load).rejects.toThrow(problem);
  expect(partner.seen).toEqual([]);
});

test('a saved k6 script holds the encoded request, and no credentials', async () => {
  const saveScript = rig.files({ 'load.js': '' });
  const client = rig.client(await rig.partner({ body: priceReply() }), { auth: { bearer: 'hunter2' } });
  await client.multipleRequest('getPrice', 'milk', RATE, { ...BRIEF, k6: { saveScript } });
  const script = readFileSync(saveScript, 'utf8');

  expect(script).toMatch(/HEADER_AUTHORIZATION[^]*>milk</);
  expect(script).not.toContain('hunter2');
});
