import { loadDependency } from '@rehearsal/support';
import { findRunner, runnerAround, register, setRunner, type RehearsalMatchers } from '@rehearsal/testing';
import { jestGlobals } from './jest-globals';
import { jestRunner } from './jest-runner';

export {
  matchers,
  ScalabilityTest,
  Scale,
  Suite,
  useChoreography,
  useSpanReceiver,
  type ChoreographyOf,
  type HoldOptions,
  type MatcherContext,
  type MessageMatchers,
  type ModelMatchers,
  type RehearsalMatchers,
  type RelationMatchers,
  type RoleMatchers,
  type RuleMatchers,
  type ScalabilityMatchers,
  type ScalabilityTestOptions,
  type TestDecorator,
} from '@rehearsal/testing';

/* eslint-disable @typescript-eslint/no-namespace, @typescript-eslint/no-empty-object-type -- jest's types are extended by merging */
declare global {
  namespace jest {
    interface Matchers<R, T> extends RehearsalMatchers<R, T> {}
  }
}

declare module 'expect' {
  interface Matchers<R extends void | Promise<void>, T> extends RehearsalMatchers<R, T> {}
}

// For @jest/globals, whose `expect` package need not be our copy.
declare module '@jest/expect' {
  interface Matchers<R extends void | Promise<void>, T> extends RehearsalMatchers<R, T> {}
}
/* eslint-enable @typescript-eslint/no-namespace, @typescript-eslint/no-empty-object-type */

// With no adapter of its own, vitest would let a lost `await` pass.
if (runnerAround() === 'vitest' && !findRunner()) loadDependency('./vitest.mjs');
const globals = jestGlobals();
register(globals?.expect);
// Another runner may have globals like jest's, and its own adapter knows it better.
if (globals?.beforeAll && !findRunner()) setRunner(jestRunner(globals));
