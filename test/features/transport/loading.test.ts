import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type * as Rehearsal from 'choreo-rehearsal';

const MAIN = JSON.stringify(require.resolve('choreo-rehearsal'));

function evaluateOutsideJest(expression: string): string[] {
  const env = { ...process.env, JEST_WORKER_ID: undefined };
  const script = `(async () => console.log(JSON.stringify(${expression})))()`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { env, encoding: 'utf8' })) as string[];
}

test('a program loads only the packages whose names it reads', () => {
  const loadedFor = (name: string): string[] =>
    evaluateOutsideJest(`require(${MAIN}).${name} && Object.keys(require.cache)`).map((file) =>
      path.basename(file),
    );
  const forMock = loadedFor('WSMock');

  expect(forMock).toContain('mocks.js');
  expect(forMock).not.toContain('rules.js');
  expect(forMock).not.toContain('brokers.js');
  expect(loadedFor('rule')).toContain('rules.js');
});

test.each([`require(${MAIN})`, `await import(require('node:url').pathToFileURL(${MAIN}))`])(
  'a program gets every name that a test gets, way %#',
  (loaded) => {
    const names = evaluateOutsideJest(
      `Object.entries(${loaded}).flatMap(([name, value]) => (value === undefined ? [] : [name]))`,
    );

    expect(names).toEqual(expect.arrayContaining(Object.keys(jest.requireActual('choreo-rehearsal'))));
  },
);

test('classes that are first read on either side of resetModules belong together', () => {
  jest.resetModules();
  const rehearsal = jest.requireActual<typeof Rehearsal>('choreo-rehearsal');
  const { Trace } = rehearsal;
  jest.resetModules();

  expect(new rehearsal.RSClient('http://127.0.0.1:1').trace).toBeInstanceOf(Trace);
});
