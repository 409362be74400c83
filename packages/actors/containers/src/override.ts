import type { ComposeProject, ComposeService } from '@rehearsal/compose';
import { isPlainObject, mapFields, UsageError, type PlainObject } from '@rehearsal/support';
import { Mounts, portable } from './mounts';
import { RUN_LABEL } from './sweep';

/** One container of a run. */
export interface ContainerPlan {
  /** Unique in its run. */
  readonly name: string;
  /** A service of the Compose files, or an image. */
  readonly from: ComposeService | string;
  /** Whether it is a database or a broker. */
  readonly isServer: boolean;
  /** Its port, and the one at 127.0.0.1 that leads there. */
  readonly published?: { readonly inside: number; readonly outside: number } | undefined;
  /** The names at which others reach it directly. */
  readonly aliases: readonly string[];
  /** The names that lead others to a relay, and it to itself. */
  readonly ownHosts: readonly string[];
  /** Added to its environment. */
  env: Readonly<Record<string, string>>;
  /** Files of this machine that it may read, by their paths in the container. */
  files?: Readonly<Record<string, string>>;
}

export interface OverrideSettings {
  readonly project: string;
  readonly compose: ComposeProject | undefined;
  /** In lower case. */
  readonly relayedHosts: ReadonlySet<string>;
  /** Whether an entry of `extra_hosts` may stay. */
  readonly keepsHost: (host: string, address: string) => boolean;
  /** If not, they must be given afterwards. */
  readonly hasAliases: boolean;
}

const NETWORK = 'rehearsal';
/** What would collide with another run, lead around an edge, hide a death or the output, or change the user's images. */
const LEFT_OUT = [
  ...['ports', 'depends_on', 'links', 'external_links', 'network_mode', 'mac_address', 'profiles', 'scale'],
  ...['restart', 'logging', 'develop', 'env_file', 'pull_policy', 'hostname', 'deploy', 'build'],
];

/** Not the service's own name, which Compose would make a name in the network's DNS. */
export function serviceName({ name }: ContainerPlan): string {
  return `rehearsal-${name}`;
}

export function containerName(project: string, { name }: ContainerPlan): string {
  return `${project}-${name}`;
}

export function checkIsMovable({ name, raw, networkMode = 'bridge' }: ComposeService): void {
  const shared = ['pid', 'ipc'].find((key) => /^(service|container):/.test(String(raw[key])));
  const key =
    networkMode === 'bridge' || networkMode === 'default'
      ? (shared ?? ['volumes_from', 'post_start', 'provider'].find((known) => known in raw))
      : 'network_mode';
  if (key === undefined) return;
  throw new UsageError(
    `The Compose service "${name}" has "${key}", which a run cannot give a container of its own. Reset that key in a further file under compose.files, or run the service by a "command".`,
  );
}

/** One service may build the image that another names. */
function buildOf(service: ComposeService, compose: ComposeProject): PlainObject | undefined {
  const builder = [service, ...compose.services.values()].find(
    (other) => other.build && (other === service || other.image === service.image),
  );
  if (builder?.build === undefined) return undefined;
  const { context, args } = builder.build;
  return { ...(builder.raw.build as PlainObject), context, args, tags: undefined, cache_to: undefined };
}

function copyOf(
  service: ComposeService,
  plan: ContainerPlan,
  settings: OverrideSettings,
  mounts: Mounts,
): PlainObject {
  const { project, relayedHosts } = settings;
  const compose = settings.compose as ComposeProject;
  const { raw, hostname, extraHosts } = service;
  const isRelayed = (host: string): boolean => relayedHosts.has(host.toLowerCase());
  const build = buildOf(service, compose);
  const resources = isPlainObject(raw.deploy) ? raw.deploy.resources : undefined;
  return {
    ...Object.fromEntries(Object.entries(raw).filter(([key]) => !LEFT_OUT.includes(key))),
    ...(build && { build, image: containerName(project, plan) }),
    ...(!build && raw.pull_policy === 'never' && { pull_policy: 'never' }),
    // An engine puts the host name into the network's DNS.
    ...(hostname !== undefined && !isRelayed(hostname) && { hostname }),
    ...(resources !== undefined && { deploy: { resources } }),
    environment: service.environment,
    labels: mapFields(raw.labels ?? {}, (value) => value ?? ''),
    extra_hosts: extraHosts
      .filter(({ host, address }) => !isRelayed(host) && settings.keepsHost(host, address))
      .map(({ host, address }) => `${host}:${address}`),
    volumes: mounts.of(service, plan.isServer),
  };
}

function entryOf(plan: ContainerPlan, settings: OverrideSettings, mounts: Mounts): PlainObject {
  const { from, published, aliases, ownHosts, env, files = {} } = plan;
  const base = typeof from === 'string' ? { image: from } : copyOf(from, plan, settings, mounts);
  const bound = Object.entries(files).map(([target, source]) => ({
    type: 'bind',
    source,
    target,
    read_only: true,
    bind: { selinux: 'z' },
  }));
  const theirs = ((base.volumes ?? []) as PlainObject[]).filter(({ target }) => !(String(target) in files));
  return {
    ...base,
    container_name: containerName(settings.project, plan),
    restart: 'no',
    environment: { ...(base.environment as PlainObject), ...env },
    labels: { ...(base.labels as PlainObject), [RUN_LABEL]: settings.project },
    networks: aliases.length > 0 && settings.hasAliases ? { [NETWORK]: { aliases } } : [NETWORK],
    // To bind this address is to listen on all, and to dial it is to reach oneself.
    extra_hosts: [...((base.extra_hosts ?? []) as string[]), ...ownHosts.map((host) => `${host}:0.0.0.0`)],
    ports: published ? [`127.0.0.1:${published.outside}:${published.inside}`] : [],
    volumes: [...theirs, ...bound].map(portable),
  };
}

/** Compose v1 makes all that is declared, used or not. */
function renamed(
  declared: ReadonlyMap<string, PlainObject> = new Map(),
  project: string,
): [string, PlainObject][] {
  return [...declared]
    .filter(([, { name, external }]) => name !== undefined && !external)
    .map(([key]) => [key, { name: `${project}_${key}` }]);
}

/**
 * The file that is laid over the user's. It adds a service for each container and leaves theirs unstarted, since an
 * override can take away neither a service's name nor, in most programs, its ports.
 */
export function writeOverride(plans: readonly ContainerPlan[], settings: OverrideSettings): string {
  const { project, compose } = settings;
  const theirs = [...(compose?.services.keys() ?? [])];
  const servers = plans.flatMap(({ from, isServer }) => (isServer && typeof from !== 'string' ? from : []));
  const mounts = new Mounts(compose, servers);
  const override = {
    services: Object.fromEntries<PlainObject>([
      ...theirs.map((name) => [name, { profiles: ['not-in-this-run'] }] as const),
      ...plans.map((plan) => [serviceName(plan), entryOf(plan, settings, mounts)] as const),
    ]),
    networks: {
      ...Object.fromEntries(renamed(compose?.networks, project)),
      [NETWORK]: { name: project, external: true },
    },
    volumes: Object.fromEntries<PlainObject>([
      ...renamed(compose?.volumes, project),
      ...mounts.ownVolumes.map((key) => [key, {}] as const),
    ]),
  };
  const literal = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll('$', '$$$$') : value;
  // JSON is YAML, but for the characters that YAML takes for line breaks or refuses.
  return JSON.stringify(override, literal, 2).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
