import { register, setRunner, type RehearsalMatchers } from '@rehearsal/testing';
import { expect } from 'vitest';
import { vitestRunner } from './vitest-runner';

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

declare module 'vitest' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- vitest's types are extended by merging
  interface Assertion<T> extends RehearsalMatchers<void, T> {}
}

register(expect);
setRunner(vitestRunner());
