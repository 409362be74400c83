import type { MessageMatchers } from './matchers/message-matcher-types';
import { messageMatchers } from './matchers/message-matchers';
import { modelMatchers, type ModelMatchers } from './matchers/model-matchers';
import { relationMatchers, type RelationMatchers } from './matchers/relation-matchers';
import { roleMatchers, type RoleMatchers } from './matchers/role-matchers';
import { ruleMatchers, type RuleMatchers } from './matchers/rule-matchers';
import { scalabilityMatchers, type ScalabilityMatchers } from './matchers/scalability-matchers';

export type RehearsalMatchers<Result, Subject = unknown> = ScalabilityMatchers<Result> &
  MessageMatchers<Result, Subject> &
  RoleMatchers &
  RelationMatchers &
  ModelMatchers<Result> &
  RuleMatchers<Result>;

/** Registered on import. For another `expect` that is like jest's, pass them to its `expect.extend`. */
export const matchers = {
  ...messageMatchers,
  ...roleMatchers,
  ...modelMatchers,
  ...ruleMatchers,
  ...relationMatchers,
  ...scalabilityMatchers,
};
