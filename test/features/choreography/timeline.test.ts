import path from 'node:path';
import { runJest, type TestOutcome } from '../../support/run-jest';

let outcomes: TestOutcome[];

beforeAll(async () => {
  outcomes = await runJest(path.join(__dirname, 'fixtures'), '--runInBand', '--silent');
});

function failureOf(title: string): string | undefined {
  return outcomes.find((outcome) => outcome.title === title)?.failure;
}

test.each([
  [
    'a plain expect',
    /Expected: 2[^]*Timeline:\n +\d+ ms {2}#1 test -> shop[^]*#2 shop -> bank GET \/count.*injected delay/,
  ],
  ['an unmatched request', /The run has 1 problem[^]*depot mock[^]*GET \/stock[^]*Timeline:/],
  ['a timeout', /Exceeded timeout[^]*bank \| hanging[^]*Still in flight:[^]*shop -> bank GET \/hang/],
  ['a death', /"bank" exited with code 3[^]*bank \| out of memory[^]*bank died/],
  ['a death between tests', /died while no test was running[^]*"bank" exited with code 3[^]*out of memory/],
  ['many messages', /#1 test -> bank[^]*34\d more lines[^]*#400 bank -> test/],
])('the log of a test that fails by %s tells what happened', (title, wording) => {
  expect(failureOf(title)).toMatch(wording);
});

test("a timeline has only its own test's messages", () => {
  expect(failureOf('an unmatched request')).not.toMatch('GET /count');
});

test.each([
  ['assertRole', /counts[^]*201[^]*Timeline:[^]*#1 test -> bank GET \/count[^]*#2 bank -> test/],
  ['toPlayRole', /counts[^]*201[^]*Timeline:[^]*#1 test -> bank GET \/count[^]*#2 bank -> test/],
  ['assertRole of a running service', /counts[^]*201[^]*Messages:[^]*#1 client -> \S+ GET \/count/],
  ['a stored trace', /#1 a -> b/],
])("a failure of %s shows its own messages, and does not speak of the run's silence", (title, wording) => {
  expect(failureOf(title)).toMatch(wording);
  expect(failureOf(title)).not.toMatch('No message was sent');
});

test("a problem of the run's own says that nothing was sent", () => {
  expect(failureOf('an unused stub')).toMatch(/never used the stub[^]*No message was sent/);
});

test('the next test starts with a whole system', () => {
  expect(failureOf('a death is told once')).toBe('');
  expect(outcomes.at(-1)).toEqual({ title: 'a pass', status: 'passed', failure: '' });
});
