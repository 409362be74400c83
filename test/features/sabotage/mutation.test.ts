import { randomUUID } from 'node:crypto';
import { injectMutant, messageMutants, Trace } from 'choreo-rehearsal';
import { mutateTill } from '../mutation/mutate-till';
import { buy, enactShop } from '../../support/silent-systems';

const ALL_TOTALS = ['--only', 'change total', '--min-score', '100'];

test('a mutant that never fired keeps --min-score from passing', async () => {
  const { code, stdout, stderr } = await mutateTill('caching', ...ALL_TOTALS);

  expect(stdout).toContain('(1 killed, 0 survived)');
  expect(stderr).toContain('Fewer than 100% of the mutants were killed: 1 mutant never fired');
  expect(code).toBe(1);
}, 180_000);

test('it passes once every mutant is killed, though each run has other ids in its paths', async () => {
  const { code, stderr } = await mutateTill('ids', ...ALL_TOTALS);

  expect(stderr).toMatch(/killed .* GET \/bills\/\{id\}\/\{id\} response: change total/);
  expect(code).toBe(0);
}, 180_000);

test('a word with a number is an id only if it changes between the runs', async () => {
  const { code, stderr } = await mutateTill('names', ...ALL_TOTALS);

  expect(
    stderr.match(/(killed|survived|never).* GET \S+/g)?.map((line) => line.replace(/ .* /, ' ')),
  ).toEqual(['killed /files/iso20022', 'survived /files/iso8583', 'killed /files/{id}']);
  expect(code).toBe(1);
}, 180_000);

test('a suite with no mutant has no score to pass with', async () => {
  const { code, stderr } = await mutateTill('silent', '--min-score', '100');

  expect(stderr).toContain('saw no message to mutate');
  expect(code).toBe(2);
});

test('a mutant strikes the paths of its template, and no other', async () => {
  await using run = await enactShop(async ({ call }) => {
    await call('bank', `/charges/${randomUUID()}`);
    await call('bank', '/charges/limits');
  });
  await buy(run);
  const mutants = messageMutants(run).filter(({ id }) => id === 'shop -> bank PUT /charges/{id}: omit');
  const injections = mutants.map((mutant) => injectMutant(run, mutant));

  await buy(run);

  expect(injections.map(({ messages }) => messages.map(({ template }) => template))).toEqual([
    ['PUT /charges/{id}'],
  ]);
});

test('a failed reply gives no mutant, since making it fail would change nothing', () => {
  const faultsOf = (status: number): unknown[] =>
    messageMutants(
      Trace.from([
        { from: 'shop', to: 'bank', operation: 'PUT /charges' },
        { kind: 'response', status },
      ]),
    ).filter(({ operator }) => operator === 'fault');

  expect([faultsOf(500).length, faultsOf(200).length]).toEqual([0, 1]);
});
