import type { Reference } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { fillTemplate } from '../definition/template';
import type { Launch } from '../nodes/launch';

/** The name by which a container reaches the edges that it was told of. */
export const RUN_HOST = 'rehearsal.internal';

const AUTHORITY = /^(\w+:\/\/(?:[^/]*@)?)(?:\[.*?\]|[^:/]+):(\d+)/;

export interface ContainerEnvironment {
  readonly env: Record<string, string>;
  /** Those of the edges in it. */
  readonly ports: readonly number[];
}

/** A container's own `env`, with each edge on the run's host and its port as it is. */
export function containerEnvironment(
  plan: ServicePlan,
  launch: (plan: ServicePlan) => Launch,
): ContainerEnvironment {
  const { references } = plan;
  // Each is filled in alone, so that no text of the user's is taken for an address.
  const { env: values } = launch({
    ...plan,
    env: new Map(references.map((to, index) => [`_${index}`, [to]])),
  });
  const ports = new Set<number>();
  const valueOf = (to: Reference): string => {
    const value = values[`_${references.indexOf(to)}`] ?? '';
    if (to.kind === 'variable' || to.part === 'path') return value;
    if (to.kind === 'own') return to.part === 'host' ? '0.0.0.0' : value;
    if (to.part === 'host') return RUN_HOST;
    ports.add(Number(to.part === 'port' ? value : AUTHORITY.exec(value)?.[2]));
    return value.replace(AUTHORITY, `$1${RUN_HOST}:$2`);
  };
  const env = Object.fromEntries(
    [...plan.env].map(([name, template]) => [name, fillTemplate(template, valueOf)]),
  );
  return { env, ports: [...ports].filter(Number.isInteger) };
}
