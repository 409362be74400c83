import { formatValue, isPlainObject, suggest, UsageError } from '@rehearsal/support';
import type { Definition } from '../definition/definition';
import type { ServicePlan } from '../definition/service-plan';
import type { Role } from '../role';
import type { RoleMockOptions, StageOptions } from '../stage-options';

/** Which roles are mocked in one run, and which services are started. */
export interface Casting {
  readonly mocked: ReadonlyMap<Role, RoleMockOptions>;
  readonly started: readonly ServicePlan[];
}

function wishesOf(mock: NonNullable<StageOptions['mock']>): [string, RoleMockOptions][] {
  if (Array.isArray(mock)) return mock.map((name: string) => [name, {}]);
  if (isPlainObject(mock)) return Object.entries(mock);
  throw new UsageError(`mock takes a list of roles, such as ['bank'], not ${formatValue(mock)}.`);
}

export function castRun({ cast, plans }: Definition, mock: StageOptions['mock'] = []): Casting {
  const mocked = new Map<Role, RoleMockOptions>(cast.vacant.map((role) => [role, {}]));
  for (const [name, options] of wishesOf(mock)) {
    const role = cast.role(name);
    if (role === undefined) {
      const played = cast.player(name)?.roles[0]?.name;
      const advice = played
        ? `It is a service that plays "${played}".`
        : suggest(
            name,
            cast.roles.map((known) => known.name),
          );
      throw new UsageError(`There is no role "${name}" to mock. ${advice}`);
    }
    mocked.set(role, options);
  }

  const started = new Set(
    plans.filter(({ player: { roles, helps } }) =>
      roles.length > 0 ? roles.some((role) => !mocked.has(role)) : !(helps && mocked.has(helps)),
    ),
  );
  // The helper of a mocked role still runs if another service calls it. The loop also visits what it adds.
  for (const { references } of started) {
    const helpers = references.map((to) =>
      to.kind === 'partner' && !to.callee.role ? to.callee.player : undefined,
    );
    for (const plan of plans) if (helpers.includes(plan.player)) started.add(plan);
  }
  return { mocked, started: [...started] };
}
