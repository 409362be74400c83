import type { Service, ServiceReadiness } from '@rehearsal/core';
import type { WantedHealth } from '@rehearsal/deployers';
import { formatValue, isPlainObject, suggest } from '@rehearsal/support';
import type { Cast, Player } from './cast';
import { checkFixedPort } from './fixed-address';
import { readReference, type Reference } from './reference';
import { splitCommand } from './split-command';
import { holesOf, parseAddress, parseTemplate, type Template, type Variable } from './template';

/** How one service is started, with its templates read and checked. */
export interface ServicePlan {
  readonly player: Player;
  readonly command: readonly Template<Reference>[] | undefined;
  readonly endpoint: Template<Variable> | undefined;
  readonly env: ReadonlyMap<string, Template<Reference>>;
  /** Whether it runs in its container, and not from source in that container's place. */
  readonly isContainer: boolean;
  readonly references: readonly Reference[];
  readonly needs: readonly Player[];
}

export function isStartedByRun({ options }: Service): boolean {
  return (options.command ?? options.start ?? options.container) !== undefined;
}

function checkOneWayToRun({ service, site }: Player): void {
  const { options, contract } = service;
  const [first, second] = (['command', 'start', 'endpoint'] as const).filter(
    (way) => options[way] !== undefined,
  );
  const spoken = (way: string): string => (way === 'start' ? 'a function' : `"${way}"`);
  if (first && second)
    throw site.at(second).error(`it has both ${spoken(first)} and ${spoken(second)}. Keep one.`);
  if (first === 'endpoint' && options.container !== undefined)
    throw site.at('endpoint').error('it has both "container" and "endpoint". Keep one.');
  if (!first && (contract ?? options.container) === undefined)
    throw site.error('it needs a command, a function that starts it, a container, or an endpoint.');
  if (first === 'start' && typeof options.start !== 'function') {
    throw site.at('start').error(`expected a function, not ${formatValue(options.start)}.`);
  }
  if (!isStartedByRun(service) && options.env !== undefined) {
    throw site.at('env').error('a service that runs already cannot be given an environment.');
  }
  if (options.port === undefined) return;
  if (!isStartedByRun(service))
    throw site.at('port').error('a service that runs already has its port in its endpoint.');
  checkFixedPort(options.port, site.at('port'));
}

function checkReadiness({ service: { options }, site }: Player): void {
  const { ready = 'started', command, container } = options;
  if (ready === 'healthy' && container === undefined)
    throw site.at('ready').error('only a container has a health check.');
  if (ready === 'started' || ready === 'port' || ready === 'healthy' || ready === 'serving') return;
  const [form, other] = isPlainObject(ready) ? Object.keys(ready) : [];
  if (other !== undefined || (form !== 'path' && form !== 'output' && form !== 'serving')) {
    throw site
      .at('ready')
      .error(
        `expected port, started, healthy, serving, { serving }, { path } or { output }, not ${formatValue(ready)}.`,
      );
  }
  if ('serving' in ready && typeof ready.serving !== 'string')
    throw site
      .at('ready', 'serving')
      .error(`expected the name of a service, such as shop.Cart, not ${formatValue(ready.serving)}.`);
  if (form === 'output' && (command ?? container) === undefined)
    throw site.at('ready').error('only a command has output.');
}

function checkPaths({ service, roles, site }: Player): void {
  const { path = {} } = service.options;
  const names = roles.map(({ name }) => name);
  for (const [role, value] of typeof path === 'string'
    ? [[undefined, path] as const]
    : Object.entries(path)) {
    if (role !== undefined && !names.includes(role)) {
      throw site.at('path', role).error(`it does not play "${role}". ${suggest(role, names)}`);
    }
    if (!/^\/(?!\/)[^\s#]*$/.test(value))
      throw site.at('path').error(`a path starts with "/", unlike ${formatValue(value)}.`);
  }
}

export function planService(player: Player, cast: Cast): ServicePlan {
  checkOneWayToRun(player);
  checkReadiness(player);
  checkPaths(player);
  const { site, service } = player;
  const { command: line, endpoint, env: settings, needs = [], http2 = false } = service.options;
  if (typeof http2 !== 'boolean')
    throw site.at('http2').error(`expected true or false, not ${formatValue(http2)}.`);
  if (!Array.isArray(needs satisfies object))
    throw site.at('needs').error(`expected a list of roles or services, not ${formatValue(needs)}.`);
  const read = (text: string, ...steps: string[]): Template<Reference> =>
    parseTemplate(text, site.at(...steps), (inside) =>
      readReference(inside, player, cast, site.at(...steps)),
    );

  const words = typeof line === 'string' ? splitCommand(line, site.at('command')) : line;
  if (words?.length === 0) throw site.at('command').error('it is empty.');
  const command = words?.map((word) => read(String(word), 'command'));
  const { container, start, port } = service.options;
  const isContainer = container !== undefined && (line ?? start) === undefined;
  // One with a port of its own may read PORT for another purpose.
  const told = port === undefined && !isContainer ? { PORT: '${port}' } : {};
  const env = new Map(
    Object.entries({ ...told, ...settings }).map(([name, value]) => [name, read(String(value), 'env', name)]),
  );
  return {
    player,
    command,
    env,
    isContainer,
    endpoint: endpoint === undefined ? undefined : parseAddress(endpoint, site.at('endpoint')),
    references: holesOf([...(command ?? []), ...env.values()]),
    // Brokers and dependencies are ready before any service starts.
    needs: needs.flatMap((name, index) =>
      [...cast.brokers, ...cast.dependencies].includes(name)
        ? []
        : cast.playersNamed(name, (problem) => site.at('needs', index).error(problem)),
    ),
  };
}

export function knowsItsPort({ player, command, references }: ServicePlan): boolean {
  if (player.service.options.port !== undefined) return true;
  return command === undefined || references.some((to) => to.kind === 'own' && to.part === 'port');
}

/** For a service that is called: its calls go to the port that the run chose. */
export function checkIsToldItsPort(plan: ServicePlan): void {
  if (knowsItsPort(plan)) return;
  throw plan.player.site
    .at('env', 'PORT')
    .error(
      'the run chooses a free port. Leave PORT out, or pass ${port} otherwise. If the service cannot be told, give its own as "port".',
    );
}

/** A service's own forms, with every question to its health service as `health`. */
export type NodeReadiness =
  Exclude<ServiceReadiness, 'serving' | { readonly serving: string }> | { readonly health: WantedHealth };

/**
 * What the service says, or else what counts as ready for its kind.
 * @param services The gRPC services that it is called for.
 */
export function readinessOf(
  { player, command, isContainer, references }: ServicePlan,
  isCalled: boolean,
  services: readonly string[] = [],
): NodeReadiness {
  const { ready } = player.service.options;
  if (ready === 'serving' || (typeof ready === 'object' && 'serving' in ready))
    return { health: { services: [ready === 'serving' ? '' : ready.serving], isOptional: false } };
  if (ready !== undefined && (ready !== 'healthy' || isContainer)) return ready;
  if (services.length > 0 && isStartedByRun(player.service))
    return { health: { services: ['', ...services], isOptional: true } };
  if (command === undefined && !isContainer) return 'started';
  if (isCalled) return 'port';
  if (!references.some(({ kind }) => kind === 'broker')) return 'started';
  throw player.site.error(
    'an event that comes before it has subscribed would be lost. Say when it is ready, such as ready: { output: subscribed }.',
  );
}
