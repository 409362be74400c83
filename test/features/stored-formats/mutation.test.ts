import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { MutationResult } from 'choreo-rehearsal';

test('a mutation result of version 1 opens', async () => {
  const result = await MutationResult.load(path.join(__dirname, 'fixtures/mutation-1.json'));

  expect(result.counts).toEqual({ killed: 1, 'timed-out': 1, survived: 1, 'never-fired': 1, 'not-run': 1 });
  expect(result.survivors).toMatchObject([
    { fields: ['status'], message: { from: 'bank', operation: 'pay' } },
  ]);
  expect(String(result)).toContain('Mutation score: 66.6% (2 killed (1 by a timeout), 1 survived).');
});

test('a newer one is refused', async () => {
  const folder = await mkdtemp(path.join(tmpdir(), 'rehearsal-mutation-'));
  const file = path.join(folder, 'newer.json');
  await writeFile(file, '{ "format": "rehearsal-mutation", "version": 2 }');

  await expect(MutationResult.load(file).finally(() => rm(folder, { recursive: true }))).rejects.toThrow(
    'Upgrade',
  );
});
