import { announceRun, citedBy, problemWith, type Problem } from '@rehearsal/core';
import { formatValue, isPlainObject, messageOf, UsageError } from '@rehearsal/support';
import { findingOf, type RoleFinding } from './finding';
import type { RoleTests, RoleUnderTest } from './role-options';
import type { Subject } from './subject';

type Test = (given: RoleUnderTest) => unknown;
type Suite = Record<string, Test | undefined>;
type TestClass = new (given: RoleUnderTest) => Suite;

const NOT_TESTS = /^(constructor|beforeEach|afterEach|_.*)$/;

/** Inherited ones first. A field that holds a function counts as a method. */
function methodsOf(owner: object | null): string[] {
  if (owner === null || Object.getPrototypeOf(owner) === null) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(owner))
    .filter(([name, { value }]) => typeof value === 'function' && !NOT_TESTS.test(name))
    .map(([name]) => name);
  return [...new Set([...methodsOf(Object.getPrototypeOf(owner) as object | null), ...own])];
}

function testOf(create: (given: RoleUnderTest) => Suite, method: string): Test {
  return async (given) => {
    const suite = create(given);
    await suite.beforeEach?.(given);
    try {
      await suite[method]?.(given);
    } finally {
      await suite.afterEach?.(given);
    }
  };
}

function testsIn(tests: unknown, given: RoleUnderTest): [string, Test][] {
  if (isPlainObject(tests)) {
    if (Object.values(tests).some((test) => typeof test !== 'function')) return [];
    const names = Object.keys(tests).filter((name) => !NOT_TESTS.test(name));
    return names.map((name) => [name, testOf(() => tests as Suite, name)]);
  }
  if (typeof tests !== 'function') return [];
  const hasMethods = methodsOf((tests.prototype as object | undefined) ?? null).length > 0;
  if (!hasMethods && !/^class\b/.test(Function.prototype.toString.call(tests)))
    return [[tests.name || 'the test', tests as Test]];
  const create = (subject: RoleUnderTest): Suite => new (tests as TestClass)(subject);
  return methodsOf(create(given)).map((name) => [name, testOf(create, name)]);
}

/** By name. Refuses what holds no test, since that would pass anything. */
export function listRoleTests(tests: RoleTests<never>, given: RoleUnderTest): [string, Test][] {
  const found = testsIn(tests, given);
  if (found.length > 0) return found;
  throw new UsageError(
    `A role's tests are a function, an object of functions, or a class with methods, not ${formatValue(tests, 80)}.`,
  );
}

export async function runRoleTests(
  tests: readonly [string, Test][],
  subject: Subject,
  untilQuiet: () => Promise<unknown>,
): Promise<RoleFinding[]> {
  const findings: RoleFinding[] = [];
  for (const [name, test] of tests) {
    announceRun(`The role's test "${name}"`);
    await subject.reset();
    const problems: Problem[] = [];
    try {
      await test(subject.given);
    } catch (error) {
      problems.push(problemWith(citedBy(error), messageOf(error)));
    }
    await untilQuiet();
    problems.push(...subject.problems());
    if (problems.length > 0) findings.push(findingOf('behaviour', name, problems, subject.timeline()));
  }
  return findings;
}
