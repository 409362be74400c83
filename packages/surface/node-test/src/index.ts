import { refuseOtherRunner, register, setRunner, type RehearsalMatchers } from '@rehearsal/testing';
import { expect } from 'expect';
import { nodeRunner } from './node-runner';
import { reportInputs } from './report-inputs';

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
export { expect };

declare module 'expect' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- its types are extended by merging
  interface Matchers<R extends void | Promise<void>, T> extends RehearsalMatchers<R, T> {}
}

refuseOtherRunner('node-test');
register(expect);
setRunner(nodeRunner());
reportInputs();
