import { MutationResult } from 'choreo-rehearsal';
import { mutateTill, RESULT_FILE } from './mutate-till';

const TEST = { file: 'test/features/mutation/fixtures/till.test.js', name: 'checks the total (only)' };

test('it prints the survivors and the score, and stores the result', async () => {
  const { code, stdout, stderr } = await mutateTill('plain', '--operator', 'change', '--min-score', '51');

  expect(stderr).toMatch(
    /\[2\/2\] killed +\(unknown\) -> shop GET \/bill response: change total\nThe score is below 51%/,
  );
  expect(stdout).toMatch(
    /^Survivors.*\n {2}.* change note\n {6}\S+till.test.js: checks the total \(only\)\n\n/,
  );
  expect(stdout).toContain('Mutation score: 50% (1 killed, 1 survived).');
  expect(code).toBe(1);
  expect((await MutationResult.load(RESULT_FILE)).mutants).toMatchObject([
    { fields: ['note'], status: 'survived', tests: [TEST] },
    { fields: ['total'], status: 'killed', tests: [TEST], killedBy: TEST },
  ]);
});

test.each([
  ['red', [], /1 failure with no mutant[^]*till.test.js: sends nothing/],
  ['plain', ['--operator', 'omitt'], /Did you mean "omit"/],
  ['plain', ['--', '-u'], /jest cannot be given -u/],
  ['plain', ['--min-score', '101'], /up to 100/],
])('a %s suite with %j is refused', async (variant, words, problem) => {
  const { code, stdout, stderr } = await mutateTill(variant, ...words);

  expect(stderr).toMatch(problem);
  expect([code, stdout]).toEqual([2, '']);
});
