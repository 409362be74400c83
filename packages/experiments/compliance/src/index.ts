export { assertRole, playsRole, type RoleChecks } from './assert-role';
export { RoleError, type RoleFinding } from './finding';
export type {
  EventCheckOptions,
  GenerateOptions,
  MessageData,
  ProtocolOptions,
  RoleCheckOptions,
  RoleTests,
  RoleUnderTest,
} from './role-options';
