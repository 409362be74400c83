import { Service, type ServiceOptions } from '@rehearsal/core';
import type { DependencyDescription } from '../choreography-options';

/** Options that replace a service's own, for one run. `env` is added to its own. */
export type ServiceChanges = Readonly<Record<string, Omit<ServiceOptions, 'name' | 'plays' | 'helps'>>>;

export interface CastChanges {
  /** Changes to services, by name: more environment, or another command, function or endpoint. */
  readonly services?: ServiceChanges | undefined;
  /** Changes to dependencies, by name. `env` is added to their own. */
  readonly dependencies?: Readonly<Record<string, DependencyDescription>> | undefined;
}

export function changedService(service: Service, change: ServiceChanges[string]): Service {
  const { command, start, endpoint, env, ready, container, port, ...kept } = service.options;
  const runsOtherwise = (change.command ?? change.start ?? change.endpoint ?? change.container) !== undefined;
  const way = runsOtherwise ? {} : { command, start, endpoint };
  const keepsReadiness = (change.start ?? change.endpoint) === undefined;
  const allEnv =
    change.endpoint === undefined && (env ?? change.env) ? { ...env, ...change.env } : change.env;
  return new Service(service.contract, {
    ...kept,
    ...way,
    ...(change.endpoint === undefined && { container }),
    ...(keepsReadiness && { port }),
    ...(keepsReadiness && { ready }),
    ...change,
    env: allEnv,
  });
}

/** What was said of one server, such as that it may be wiped, is not said of another that takes its place. */
export function changedDependency(
  own: DependencyDescription,
  change: DependencyDescription = {},
): DependencyDescription {
  const runsOtherwise = (change.command ?? change.container ?? change.image ?? change.endpoint) !== undefined;
  if (!runsOtherwise)
    return { ...own, ...change, env: (own.env ?? change.env) && { ...own.env, ...change.env } };
  const { address, init, reset, port, cwd, readyTimeout } = own;
  return { address, init, reset, port, cwd, readyTimeout, ...change };
}
