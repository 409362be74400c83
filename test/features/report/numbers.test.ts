import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readReport, ROOT, runNode, runReported, useFolder } from './reported-run';

const folder = useFolder();
const [report, trace, rules] = ['report.html', 'saved.jsonl', 'rules.json'].map((name) =>
  path.join(folder, name),
);
let log: string;

beforeAll(async () => {
  log = stripVTControlCharacters(
    await runReported(['numbers'], report!, `--globals=${JSON.stringify({ SAVED_TRACE: trace })}`),
  );
}, 300_000);

/** What the log says of a test: its failures, and then its timeline. */
function logOf(title: string): { failure: string; timeline: string } {
  const parts = log.split('●').filter((part) => part.startsWith(` ${title}\n`));
  const [failure = '', timeline = ''] = parts.join('').split('Timeline:');
  return { failure, timeline };
}

test.each([
  ['an unmatched request', 4, 'test -> bank GET /culprit'],
  ["the mock's own verify, after a reset", 3, 'test -> bank GET /culprit'],
  ['a matcher on a reply of the mock', 5, 'bank -> test GET /culprit response'],
  ['a matcher on a frame, after one like it was dropped', 8, '(unknown) -> bank GET /culprit frame of #4'],
  ['an event', 4, 'test -> stock culprit event'],
])('for %s, the failure, the timeline and the report all say #%i', (title, number, line) => {
  const { failure, timeline } = logOf(title);
  const marked = readReport(report!)
    .find((entry) => entry.title === title)!
    .sequences!.flatMap(({ messages }) => messages.filter(({ mark }) => mark?.level === 'failed'));

  expect(/#([\w.]+)/.exec(failure)?.[1]).toBe(String(number));
  expect(timeline).toContain(`#${number} ${line}`);
  expect([...new Set(marked.map(({ id }) => id))]).toEqual([number]);
});

test('the command line gives a saved message the number that it had in the test', async () => {
  const rule = {
    name: 'no culprit',
    when: { points: { call: { operation: 'GET /culprit', kind: 'request' } } },
  };
  writeFileSync(rules!, JSON.stringify({ version: 1, rules: [rule] }));

  const { stdout, stderr } = await runNode(['dist/rehearsal.js', 'check', trace!, '--rules', rules!], ROOT);

  expect(stdout + stderr).toContain('#4 test -> bank GET /culprit');
});

test("a call that the run did not see has no number of the run's", () => {
  expect(logOf('a call that goes past the run').failure).toContain('#bank.1 (unknown) -> bank GET /culprit');
});

test('a late message counts on from the last of its own test', () => {
  expect(log).toMatch(/After the test "sets off a late call" had ended:.*#6 shop -> bank GET \/culprit/);
});
