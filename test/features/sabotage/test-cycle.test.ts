import path from 'node:path';
import { runJestFiles, type FileOutcome } from '../../support/run-jest';

let files: FileOutcome[];

beforeAll(async () => {
  files = await runJestFiles(path.join(__dirname, 'fixtures/cycle'), '--runInBand');
}, 120_000);

function fileNamed(name: string): FileOutcome {
  return files.find(({ file }) => path.basename(file) === `${name}.test.ts`)!;
}

function failuresOf(wording: string): string[] {
  return files.flatMap(({ tests }) =>
    tests.filter(({ title }) => title.includes(wording)).map(({ failure }) => failure),
  );
}

test('each correct test is green', () => {
  expect(failuresOf('green: ')).toEqual(Array(30).fill(''));
});

test.each([
  ['an unstubbed call just after', 1, /The shelter mock has no stub for .*removePet/],
  [
    ', and a call just after the reply',
    8,
    /An assertion with which the test ended \(at .*closing.test.ts:\d+[^]*removePet/,
  ],
  ['an obligation is still open', 1, /responds to .* is violated/],
  ['a concurrent test uses', 2, /A test.concurrent cannot use the run of useChoreography/],
  ['forgets to await', 1, /Is an await missing\?/],
])('%s is red', (title, count, wording) => {
  expect(failuresOf(title)).toEqual(Array(count).fill(expect.stringMatching(wording)));
});

test('a late message fails the file, and names each test that it breaks', () => {
  const { failure } = fileNamed('late');

  expect(failure).toMatch('The run has 3 problems');
  expect(failure).toMatch(/"a test that has no stub green: orders" had ended: The shelter mock has no stub/);
  expect(failure).toMatch(
    /"a test that ends with a negation green: orders" had ended: An assertion with which/,
  );
  expect(failure).toMatch(/"a test that has a monitor green: orders" had ended: .*no pet is removed/);
});

test('a rule that a hook breaks fails the file', () => {
  expect(fileNamed('broken-in-hook').failure).toMatch(/while no test was running: .*no pet is removed/);
});

test.each(['set-up', 'background'])('the file %s passes', (name) => {
  expect(fileNamed(name).failure).toBe('');
});
