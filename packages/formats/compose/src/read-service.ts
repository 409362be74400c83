import type { PlainObject } from '@rehearsal/support';
import { isFile } from './compose-files';
import { millisecondsOf } from './duration';
import { readEnvFile, readRawEnvFile } from './env-file';
import { spotOf, type Entry } from './model';
import { portRange } from './ports';
import type { ComposeBuild, ComposeService } from './project';
import type { Variables } from './variables';

type Pairs = Record<string, string | null>;

/** What `longSyntax` gives. */
interface LongService {
  image?: string;
  build?: {
    context?: string;
    dockerfile?: string;
    dockerfile_inline?: string;
    target?: string;
    args?: Pairs;
  };
  command?: string[];
  entrypoint?: string[];
  working_dir?: string;
  environment?: Pairs;
  env_file?: { path: string; required: boolean; format?: string }[];
  ports?: { target: number; published?: string; host_ip?: string; protocol: string }[];
  expose?: string[];
  depends_on?: Record<string, { condition?: string; required?: boolean }>;
  healthcheck?: {
    test?: string[];
    disable?: boolean;
    interval?: string;
    start_period?: string;
    retries?: number;
  };
  networks?: Record<string, { aliases?: string[] }>;
  network_mode?: string;
  container_name?: string;
  hostname?: string;
  links?: string[];
  extra_hosts?: string[];
  volumes?: { type?: string; source?: string; target: string; read_only?: boolean }[];
  volumes_from?: string[];
  profiles?: string[];
  scale?: number;
  deploy?: { replicas?: number };
}

/** A name with no value takes the project's variable of that name. */
function resolved(pairs: Pairs | undefined, variables: Variables): [string, string][] {
  return Object.entries(pairs ?? {}).flatMap(([name, written]) => {
    const value = written ?? variables.get(name);
    return value === undefined ? [] : [[name, value]];
  });
}

async function environmentOf(entry: Entry, long: LongService): Promise<Record<string, string>> {
  const { variables } = entry.scope;
  const own = new Map(resolved(long.environment, variables));
  const values = new Map<string, string>();
  for (const { path, required, format } of long.env_file ?? []) {
    if (!isFile(path)) {
      if (required) variables.usage.onMissing(spotOf(entry, 'env_file').error(`there is no file ${path}.`));
      continue;
    }
    const read = format === 'raw' ? readRawEnvFile : readEnvFile;
    for (const [name, value] of await read(path, variables.orElse(own), values)) values.set(name, value);
  }
  for (const name of Object.keys(long.environment ?? {})) values.delete(name);
  return Object.fromEntries([...values, ...own]);
}

function buildOf({ scope }: Entry, build: NonNullable<LongService['build']>): ComposeBuild {
  return {
    context: build.context ?? scope.folder,
    dockerfile: build.dockerfile ?? 'Dockerfile',
    dockerfileInline: build.dockerfile_inline,
    target: build.target,
    args: Object.fromEntries(resolved(build.args, scope.variables)),
  };
}

function dependenciesOf(long: LongService): ComposeService['dependsOn'] {
  const implied = [
    ...[...(long.links ?? []), ...(long.volumes_from ?? [])]
      .filter((link) => !link.startsWith('container:'))
      .map((link) => link.replace(/:.*/, '')),
    ...(/^service:(.+)/.exec(long.network_mode ?? '')?.slice(1) ?? []),
  ];
  const stated: NonNullable<LongService['depends_on']> = {
    ...Object.fromEntries(implied.map((name) => [name, {}])),
    ...long.depends_on,
  };
  return new Map(
    Object.entries(stated).map(([name, { condition, required }]) => [
      name,
      { condition: condition ?? 'service_started', required: required ?? true },
    ]),
  );
}

function networksOf({ networks = {}, network_mode }: LongService): ComposeService['networks'] {
  const named = Object.entries(networks).map(
    ([name, { aliases }]) => [name, { aliases: aliases ?? [] }] as const,
  );
  return new Map(named.length > 0 || network_mode ? named : [['default', { aliases: [] }]]);
}

export async function readService(name: string, entry: Entry): Promise<ComposeService> {
  const raw: PlainObject = Object.fromEntries(
    Object.entries(entry.value).filter(([, field]) => field !== null),
  );
  const long = raw as LongService;
  const { build, healthcheck } = long;
  if (!long.image && !build && !raw.provider)
    throw spotOf(entry, 'image').error('a service needs an image or a build.');
  return {
    name,
    image: long.image,
    build: build && buildOf(entry, build),
    command: long.command,
    entrypoint: long.entrypoint,
    workingDir: long.working_dir,
    environment: await environmentOf(entry, long),
    ports: (long.ports ?? []).map(({ target, published, host_ip: hostIp, protocol }) => ({
      target,
      published,
      hostIp,
      protocol,
    })),
    expose: (long.expose ?? [])
      .filter((port) => !/\/(udp|sctp)$/i.test(port))
      .flatMap((port) => portRange(port.replace(/^.*:|\/.*$/g, ''), spotOf(entry, 'expose'))),
    dependsOn: dependenciesOf(long),
    healthcheck: healthcheck && {
      test: healthcheck.disable ? ['NONE'] : (healthcheck.test ?? []),
      interval: millisecondsOf(healthcheck.interval),
      startPeriod: millisecondsOf(healthcheck.start_period),
      retries: healthcheck.retries,
    },
    networks: networksOf(long),
    networkMode: long.network_mode,
    containerName: long.container_name,
    hostname: long.hostname,
    links: (long.links ?? []).map((link) => ({
      service: link.replace(/:.*/, ''),
      alias: link.replace(/.*:/, ''),
    })),
    extraHosts: (long.extra_hosts ?? []).map((line) => ({
      host: line.replace(/=.*/, ''),
      address: line.replace(/.*=/, ''),
    })),
    volumes: (long.volumes ?? []).map(({ type = 'volume', source, target, read_only }) => ({
      type,
      source,
      target,
      readOnly: read_only ?? false,
    })),
    profiles: long.profiles ?? [],
    replicas: long.scale ?? long.deploy?.replicas ?? 1,
    raw,
  };
}
