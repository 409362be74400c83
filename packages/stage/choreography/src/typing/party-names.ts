import type { IfTyped, MemberOf, NameAmong, OrElse, RunTypes } from '@rehearsal/core';

export type Parties<Roles extends RunTypes> = (keyof Roles['roles'] | keyof Roles['services']) & string;

/** The name of a role or a service. */
export type PartyName<Roles extends RunTypes, Name> = IfTyped<Roles, NameAmong<Name, Parties<Roles>>, Name>;

export type EndName<Roles extends RunTypes, Name> = IfTyped<
  Roles,
  NameAmong<Name, Parties<Roles> | '*'>,
  Name
>;

/** The role of this name, or those of the service. Never for `'*'`. */
export type RoleNamed<Roles extends RunTypes, Name> = OrElse<
  Extract<Name, keyof Roles['roles']>,
  MemberOf<Roles['services'], Name>
>;

/** The contracts that a role, or the role of a service, has for a use. */
export type ContractNamed<Roles extends RunTypes, Name, Use> = MemberOf<
  MemberOf<Roles['roles'], RoleNamed<Roles, Name>>,
  Use
>;

export type Mockable<Roles extends RunTypes, Use> = {
  [Name in Parties<Roles>]: [ContractNamed<Roles, Name, Use>] extends [never] ? never : Name;
}[Parties<Roles>];

/** The name of a role that can have a mock for this use. */
export type MockName<Roles extends RunTypes, Name, Use> = IfTyped<
  Roles,
  NameAmong<Name, Mockable<Roles, Use>>,
  Name
>;
