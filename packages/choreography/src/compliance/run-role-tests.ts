import { formatValue, isPlainObject, messageOf, UsageError } from '@rehearsal/core';
import type { RoleFinding } from './finding';
import type { RoleTests, RoleUnderTest } from './role-options';
import type { Subject } from './subject';

type Test = (given: RoleUnderTest) => unknown;
type TestClass = new (given: RoleUnderTest) => Record<string, Test | undefined>;

const NOT_TESTS = /^(constructor|beforeEach|afterEach|_.*)$/;

function methodsOf(prototype: object | null): string[] {
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([name, { value }]) => typeof value === 'function' && !NOT_TESTS.test(name))
    .map(([name]) => name);
  return [...new Set([...methodsOf(Object.getPrototypeOf(prototype) as object | null), ...own])];
}

function testOf(Tests: TestClass, method: string): Test {
  return async (given) => {
    const instance = new Tests(given);
    await instance.beforeEach?.(given);
    try {
      await instance[method]?.(given);
    } finally {
      await instance.afterEach?.(given);
    }
  };
}

/** By name. Refuses what holds no test, since that would pass anything. */
export function listRoleTests(tests: RoleTests<never>): [string, Test][] {
  let found: [string, unknown][] = isPlainObject(tests) ? Object.entries(tests) : [];
  if (typeof tests === 'function') {
    const methods = methodsOf((tests.prototype as object | undefined) ?? null);
    const isClass = methods.length > 0 || /^class\b/.test(Function.prototype.toString.call(tests));
    found = isClass
      ? methods.map((name) => [name, testOf(tests as TestClass, name)])
      : [[tests.name || 'the test', tests]];
  }
  if (found.length > 0 && found.every(([, test]) => typeof test === 'function'))
    return found as [string, Test][];
  throw new UsageError(
    `A role's tests are a function, an object of functions, or a class with methods, not ${formatValue(tests, 80)}.`,
  );
}

export async function runRoleTests(
  tests: readonly [string, Test][],
  subject: Subject,
): Promise<RoleFinding[]> {
  const findings: RoleFinding[] = [];
  for (const [name, test] of tests) {
    await subject.reset();
    const problems: string[] = [];
    try {
      await test(subject.given);
    } catch (error) {
      problems.push(messageOf(error));
    }
    problems.push(...subject.problems());
    if (problems.length > 0)
      findings.push({ check: 'behaviour', subject: name, message: problems.join('\n\n') });
  }
  return findings;
}
