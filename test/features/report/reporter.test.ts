import { hasSubscribers } from 'node:diagnostics_channel';
import path from 'node:path';
import Reporter from 'choreo-rehearsal/reporter';
import type { MessageView } from '../../../packages/surface/report/src/report-data';
import { lineOf, readReport, runReported, useFolder, type ReadEntry } from './reported-run';

const file = path.join(useFolder(), 'deep/report.html');
let output: string;
let entries: ReadEntry[];

beforeAll(async () => {
  // With no cache of earlier timings, jest does not fall back to running in band.
  output = await runReported(
    ['actors'],
    file,
    '--maxWorkers=2',
    `--cacheDirectory=${path.dirname(file)}-cache`,
  );
  entries = readReport(file);
}, 300_000);

const entry = (title: string): ReadEntry => entries.find((one) => one.title === title)!;
const messagesOf = (title: string): readonly MessageView[] => entry(title).sequences![0]!.messages;
const linesOf = (title: string): string[] => messagesOf(title).map(lineOf);

test('it lists every test of every worker with its result, and prints its path', () => {
  const total = (status: string): number => entries.filter((one) => one.status === status).length;

  expect(output).toContain(`Report: ${file}`);
  expect(output).toMatch(/Tests: +6 failed, 1 skipped, 9 passed/);
  expect([total('failed'), total('skipped'), total('passed')]).toEqual([7, 1, 9]);
  expect(entry('The test file failed').failures![0]).toContain('This file cannot be loaded.');
});

test('a call that a client, an interceptor and a mock each recorded is drawn once', () => {
  expect(linesOf('three actors see one call')).toEqual(['shop -> store getPrice', 'store -> shop getPrice']);
  expect(messagesOf('three actors see one call').flatMap(({ mocks }) => mocks)).toEqual(['store', 'store']);
});

test('equal calls stay apart', () => {
  expect(linesOf('equal calls at once').sort()).toEqual([
    ...Array<string>(3).fill('client -> store getPrice'),
    ...Array<string>(3).fill('store -> client getPrice'),
  ]);
});

test("a run's messages are drawn once, with their injected faults", () => {
  expect(messagesOf('a run with a delay')).toMatchObject([
    { from: 'test', to: ['store'], mocks: ['store'], injected: ['delay'] },
    { from: 'store', to: ['test'], injected: [] },
  ]);
});

test('an event has all its receivers, in a file that imports no matchers', () => {
  const [ordered, paid] = messagesOf('an event for two');

  expect(ordered!.to.toSorted()).toEqual(['audit', 'bank']);
  expect(ordered!.mocks.toSorted()).toEqual(['audit', 'bank']);
  expect(paid).toMatchObject({ kind: 'event', from: 'bank', to: ['(nobody)'], mocks: ['bank'] });
});

test('namesakes, concurrent tests, retries and hooks each get their own messages', () => {
  const receivers = (title: string): string[][] =>
    entries
      .filter((one) => one.title === title)
      .map(({ sequences }) =>
        sequences![0]!.messages.filter(({ kind }) => kind === 'request').flatMap(({ to }) => to),
      );

  expect(receivers('one name')).toEqual([['first'], ['second']]);
  expect([receivers('at once › left'), receivers('at once › right')]).toEqual([[['left']], [['right']]]);
  expect(receivers('retried › passes the second time')).toEqual([['attempt-2']]);
  expect(messagesOf('Set-up and tear-down')[0]!.preview).toContain('warm-up');
});

test.each([
  ['too many calls', 3, 'failed'],
  ['a wait that times out', 3, 'failed'],
  ['a wrong reply', 2, 'failed'],
  ['a trace written by hand', 1, 'failed'],
  ['an injected fault', 1, 'suspect'],
])('in "%s", message %i alone is marked', (title, place, level) => {
  const marks = messagesOf(title).flatMap(({ mark }, index) => (mark ? [[index + 1, mark.level]] : []));

  expect(marks).toEqual([[place, level]]);
});

test("no secret is in the report, not even one that a plain expect printed or only the client's trace hides", () => {
  expect(output).toContain('hidden-password');
  expect(entry('secrets').failures![0]).toContain('[redacted]');
  expect(JSON.stringify(entry('secrets'))).toContain('Ann');
  expect(JSON.stringify(entries)).not.toMatch(/hidden-(token|number|password)/);
});

test('without the reporter, nothing listens', () => {
  expect(hasSubscribers('choreo-rehearsal')).toBe(false);
});

test.each([
  [{ outputfile: 'a.html' }, /outputFile/],
  [{ outputFile: 'package.json' }, /ending in \.html/],
  [{ maxMessages: 0 }, /maxMessages/],
])('the options %j are refused', (options, wording) => {
  expect(() => new Reporter({ rootDir: '.' }, options as object)).toThrow(wording);
});
