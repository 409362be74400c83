import type { Stage } from './stage';

/** Where a role or a broker can be reached from outside. */
export interface Address {
  readonly role: string;
  /** The service behind it, `mock`, `broker` or `dependency`. */
  readonly service: string | undefined;
  /** It is for printing, so it has no password. */
  readonly url: string;
}

export function addressesOf({ definition, routes, brokers, dependencies, trace }: Stage): Address[] {
  return [
    ...routes.entrances
      .filter(({ callee }) => definition.servesHttp(callee))
      .map(({ callee, target, interceptor }) => ({
        role: callee.name,
        service: target.mock ? 'mock' : callee.player?.name,
        url: interceptor.url,
      })),
    ...definition.cast.brokers.map((name) => ({
      role: name,
      service: 'broker',
      url: trace.redactor.text(brokers.named(name).url),
    })),
    ...dependencies.all.map(({ name, host, port }) => ({
      role: name,
      service: 'dependency',
      url: `${host}:${port}`,
    })),
  ];
}
