import { execFileSync } from 'node:child_process';
import type * as Rehearsal from 'choreo-rehearsal';

const MAIN = JSON.stringify(require.resolve('choreo-rehearsal'));

function evaluateOutsideJest(expression: string): string[] {
  const env = { ...process.env, JEST_WORKER_ID: undefined };
  const script = `(async () => console.log(JSON.stringify(${expression})))()`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { env, encoding: 'utf8' })) as string[];
}

test('a dependency is loaded only when it is needed', () => {
  const loadedBy = (expression: string): string[] =>
    evaluateOutsideJest(`${expression} && Object.keys(require.cache)`).flatMap(
      (file) => /.*node_modules[\\/]([^\\/]+)/.exec(file)?.[1] ?? [],
    );
  const forMock = loadedBy(
    `await (await new (require(${MAIN}).RSMock)('shop').start()).stop().then(() => true)`,
  );

  expect(loadedBy(`require(${MAIN})`)).toEqual(['fastest-levenshtein']);
  expect(forMock).toContain('fastify');
  expect(forMock.filter((name) => ['soap', 'aedes', 'amqplib', 'ws', 'http-proxy-3'].includes(name))).toEqual(
    [],
  );
});

test('the stage and the experiments are loaded only when a name of theirs is read', () => {
  const loadsThem = (name: string): boolean =>
    evaluateOutsideJest(`require(${MAIN}).${name} && Object.keys(require.cache)`).some((file) =>
      file.endsWith('systems.js'),
    );

  expect(['WSMock', 'Interceptor', 'Choreography'].map(loadsThem)).toEqual([false, false, true]);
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
  const { Trace, UsageError } = rehearsal;
  jest.resetModules();

  expect(new rehearsal.RSClient('http://127.0.0.1:1').trace).toBeInstanceOf(Trace);
  expect(() => new rehearsal.Role('')).toThrow(UsageError);
});
