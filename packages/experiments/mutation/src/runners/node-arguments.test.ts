import { readNodeScript } from './node-arguments';

test.each([
  [
    'tsc && c8 node -r a.js --import tsx --test "test/**/*.ts" 2> log',
    ['--require=a.js', '--import=tsx'],
    ['test/**/*.ts'],
  ],
  [
    'node build.js && tsx --test --test-name-pattern "a|b" one two',
    ['--import=tsx', '--test-name-pattern=a|b'],
    ['one', 'two'],
  ],
  [
    'node --env-file=.env --test --test-reporter=spec a.js',
    ['--env-file=.env', '--test-reporter=spec'],
    ['a.js'],
  ],
  ['jest', [], []],
])('the script %s has the options %j', (script, options, files) => {
  expect(readNodeScript(script)).toEqual({ options, files });
});
