import { MutationResult } from 'choreo-rehearsal';
import { mutateTill, RESULT_FILE } from '../mutation/mutate-till';

async function resultOf(variant: string, ...words: string[]): Promise<object> {
  const { code, stdout } = await mutateTill(variant, '--json', ...words);
  return { code, ...(JSON.parse(stdout) as object) };
}

test('a mutant that never fires is neither killed nor a survivor', async () => {
  expect(await resultOf('caching', '--only', '/rates response: change total')).toMatchObject({
    code: 1,
    score: null,
    counts: { killed: 0, survived: 0, 'never-fired': 1 },
  });
});

test('a test that fails without the one before it does not pass for a kill', async () => {
  expect(await resultOf('leaning', '--operator', 'change', '--workers', '2')).toMatchObject({
    code: 0,
    mutants: [{ status: 'survived' }, { status: 'killed' }],
  });
});

test('a run that hangs is ended, and counts as killed', async () => {
  expect(await resultOf('hanging', '--only', 'change total', '--timeout', '20000')).toMatchObject({
    score: 1,
    mutants: [{ status: 'timed-out' }],
  });
});

test("the user's own name pattern is narrowed, not doubled", async () => {
  expect(await resultOf('plain', '--only', 'change total', '--', '-t', 'nothing|total')).toMatchObject({
    score: 1,
  });
});

test.each([
  ['silent', [], 'saw no message to mutate'],
  ['plain', ['--only', 'refund'], 'Use --list by itself'],
  ['plain', ['--only', 'total', '--only', 'ntoe'], 'is chosen by "ntoe"'],
  ['plain', ['no-such-file'], 'No tests found'],
  ['plain', ['--', '--bogus'], 'bogus'],
])('a %s suite with %j is refused', async (variant, words, problem) => {
  const { code, stderr } = await mutateTill(variant, ...words);

  expect(stderr).toContain(problem);
  expect(code).toBe(2);
});

test('when it is stopped, it keeps what it has found', async () => {
  const { code, stdout } = await mutateTill('interrupting', '--operator', 'change');

  expect(stdout).toContain('It was stopped with 1 mutant still to run.');
  expect(code).toBe(1);
  expect((await MutationResult.load(RESULT_FILE)).counts).toMatchObject({ survived: 1, 'not-run': 1 });
});
