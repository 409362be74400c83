export { assertRole, playsRole } from './assert-role';
export { RoleError, type RoleFinding } from './finding';
export type { RoleCheckOptions, RoleTests, RoleUnderTest } from './role-options';
