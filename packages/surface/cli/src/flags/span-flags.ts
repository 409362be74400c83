import type { LoadOptions } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import type { Flags, FlagValues } from '../command';
import { mappingOf } from './flag-values';

/** For every command that reads OpenTelemetry spans. */
export const SPAN_FLAGS = {
  service: {
    type: 'string',
    multiple: true,
    value: 'NAME=ROLE',
    help: 'For spans: the role of a service.name, a host or a host:port',
    knownAs: 'the option "roles"',
  },
  openapi: {
    type: 'string',
    multiple: true,
    value: 'ROLE=FILE',
    help: 'For spans: the OpenAPI file that names the calls to a role',
    knownAs: 'the option "contracts"',
  },
  route: {
    type: 'string',
    multiple: true,
    value: 'ROLE=TEMPLATE',
    help: 'For spans: a route of a role with no contract, such as "shop=GET /products/{sku}"',
  },
  tester: {
    type: 'string',
    value: 'ROLE',
    help: "For spans: the role in whose name Rehearsal's clients called",
  },
  'whole-conversations': { type: 'boolean', help: 'For spans: leave out the conversations that lack some' },
} as const satisfies Flags;

export type SpanFlags = FlagValues<typeof SPAN_FLAGS>;

function routesOf(given: readonly string[]): Record<string, string[]> {
  const routes = new Map<string, string[]>();
  for (const entry of given) {
    const [, role, template] = /^([^=]+)=(.+)$/s.exec(entry) ?? [];
    if (role === undefined || template === undefined)
      throw new UsageError(
        `--route takes ROLE=TEMPLATE, such as "shop=GET /products/{sku}", not "${entry}".`,
      );
    routes.set(role, [...(routes.get(role) ?? []), template]);
  }
  return Object.fromEntries(routes);
}

export function loadOptionsFrom({ service, openapi, route, tester }: SpanFlags): LoadOptions {
  return {
    roles: service && mappingOf('--service NAME=ROLE', service),
    contracts: openapi && mappingOf('--openapi ROLE=FILE', openapi),
    routes: route && routesOf(route),
    tester,
  };
}
