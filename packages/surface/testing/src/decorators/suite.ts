import { UsageError } from '@rehearsal/support';
import { findNotes, type MethodNotes, type SuiteClass } from './method-notes';

/** The decorated methods of a class and of those that it extends. */
function* decoratedMethods(suite: SuiteClass): Generator<[name: string, notes: MethodNotes]> {
  for (let owner = suite.prototype as object | null; owner; owner = Reflect.getPrototypeOf(owner)) {
    for (const key of Reflect.ownKeys(owner)) {
      const notes = findNotes(Reflect.getOwnPropertyDescriptor(owner, key)?.value);
      if (notes) yield [String(key), notes];
    }
  }
}

/** Marks a class whose methods are tests. Each test runs on a new instance. */
export function Suite(...none: never[]): (suite: new () => object, context?: unknown) => void {
  if (none.length > 0) throw new UsageError('Write @Suite() with its parentheses, and nothing between them.');
  return (suite) => {
    const methods = [...decoratedMethods(suite)];
    if (methods.length === 0) {
      throw new UsageError(
        `The @Suite() class ${suite.name} has no @ScalabilityTest method. Another decorator that replaces the method must stand below @ScalabilityTest.`,
      );
    }
    for (const [name, { tests }] of methods) {
      if (tests.length === 0)
        throw new UsageError(`${suite.name}.${name} has @Scale but no @ScalabilityTest.`);
      for (const adopt of tests) adopt(suite);
    }
  };
}
