import { UsageError } from './errors';
import { checkOptionNames } from './near-name';

test.each<[unknown, string]>([
  [undefined, 'undefined'],
  [null, 'null'],
  [true, 'a boolean'],
  [3, 'a number'],
  ['fast', 'a string'],
])('%p is refused in the place of options', (given, shown) => {
  expect(() => checkOptionNames('enact', given as object, ['mock', 'setUp'])).toThrow(
    new UsageError(`enact takes its options as an object with mock, setUp, not ${shown}.`),
  );
});
