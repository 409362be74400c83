import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { loadCompose, type ComposeService } from '@rehearsal/compose';
import { CASES, useProjects, type Case } from '../../features/compose/read-cases';
import { REFUSED } from '../../features/compose/read-refusals';
import { inCorpus } from './manifest';

const COMPOSE = path.resolve(process.env.COMPOSE_TOOLS ?? '.rehearsal/compose', 'bin/docker-compose');
const write = useProjects();

interface Printed {
  image?: string;
  build?: { context: string; dockerfile?: string; target?: string; args?: Record<string, string | null> };
  command?: string[] | null;
  entrypoint?: string[] | null;
  working_dir?: string;
  environment?: Record<string, string | null>;
  ports?: { target: number; published?: string; host_ip?: string; protocol: string }[];
  expose?: string[];
  depends_on?: Record<string, { condition: string; required: boolean }>;
  healthcheck?: { test?: string[]; disable?: boolean; retries?: number };
  networks?: Record<string, { aliases?: string[] } | null>;
  network_mode?: string;
  container_name?: string;
  hostname?: string;
  extra_hosts?: string[];
  volumes?: { type: string; source?: string; target: string; read_only?: boolean }[];
  profiles?: string[];
  scale?: number;
  deploy?: { replicas?: number };
}

function config(
  folder: string,
  { environment, profiles = [], envFile }: Partial<Case>,
): ReturnType<typeof spawnSync> {
  const flags = [
    ...profiles.flatMap((name) => ['--profile', name]),
    ...(envFile ? ['--env-file', envFile] : []),
  ];
  const result = spawnSync(COMPOSE, [...flags, 'config', '--format', 'json'], {
    cwd: folder,
    // As a shell would, so that a folder behind a link keeps its name.
    env: { ...environment, PWD: folder },
    encoding: 'utf8',
  });
  if (result.error) throw new Error(`Run .ci/install-compose first: ${result.error.message}`);
  return result;
}

function withValue(pairs: Record<string, string | null> = {}): object {
  return Object.fromEntries(Object.entries(pairs).filter(([, value]) => value !== null));
}

function theirs(service: Printed): object {
  const { build, healthcheck } = service;
  return {
    image: service.image,
    build: build && [build.context, build.dockerfile ?? 'Dockerfile', build.target, withValue(build.args)],
    command: service.command ?? undefined,
    entrypoint: service.entrypoint ?? undefined,
    environment: withValue(service.environment),
    ports: (service.ports ?? []).map((port) => [port.host_ip, port.published, port.target, port.protocol]),
    expose: service.expose,
    dependsOn: Object.entries(service.depends_on ?? {}).flatMap(([name, { condition, required }]) =>
      required ? `${name} ${condition}` : [],
    ),
    healthcheck: healthcheck && [
      healthcheck.disable ? ['NONE'] : (healthcheck.test ?? []),
      healthcheck.retries,
    ],
    networks: Object.fromEntries(
      Object.entries(service.networks ?? {}).map(([name, on]) => [name, on?.aliases ?? []]),
    ),
    names: [service.working_dir, service.network_mode, service.container_name, service.hostname],
    extraHosts: (service.extra_hosts ?? []).sort(),
    volumes: (service.volumes ?? []).map((one) => [one.type, one.source, one.target, one.read_only ?? false]),
    profiles: service.profiles ?? [],
    replicas: service.scale ?? service.deploy?.replicas ?? 1,
  };
}

function ours(service: ComposeService): object {
  const { image, build, command, entrypoint, environment, healthcheck, profiles, replicas } = service;
  return {
    ...{ image, command, entrypoint, environment, profiles, replicas },
    build: build && [build.context, build.dockerfile, build.target, build.args],
    ports: service.ports.map((port) => [port.hostIp, port.published, port.target, port.protocol]),
    expose: service.raw.expose,
    dependsOn: [...service.dependsOn]
      .flatMap(([name, { condition, required }]) => (required ? `${name} ${condition}` : []))
      .sort(),
    healthcheck: healthcheck && [healthcheck.test, healthcheck.retries],
    networks: Object.fromEntries([...service.networks].map(([name, { aliases }]) => [name, aliases])),
    names: [service.workingDir, service.networkMode, service.containerName, service.hostname],
    extraHosts: service.extraHosts.map(({ host, address }) => `${host}=${address}`).sort(),
    volumes: service.volumes.map((one) => [one.type, one.source, one.target, one.readOnly]),
  };
}

async function compare(folder: string, given: Partial<Case> = {}): Promise<void> {
  const { status, stdout, stderr } = config(folder, given);
  expect(status === 0 ? '' : stderr).toBe('');
  // Compose prints a file that can be read again, and so doubles each dollar sign.
  const printed = JSON.parse(String(stdout).replaceAll('$$', '$')) as {
    name: string;
    services: Record<string, Printed>;
  };
  const { profiles, environment = {}, envFile } = given;

  const project = await loadCompose({
    files: [],
    folder,
    profiles,
    environment,
    envFile: envFile && path.join(folder, envFile),
  });

  expect(project.name).toBe(printed.name);
  expect(Object.fromEntries([...project.services].map(([name, service]) => [name, ours(service)]))).toEqual(
    Object.fromEntries(Object.entries(printed.services).map(([name, service]) => [name, theirs(service)])),
  );
}

test.each(Object.entries(CASES))('we read what Compose reads: %s', (_name, given) =>
  compare(write(given.files), given),
);

test.each(readdirSync(inCorpus('compose')))('we read what Compose reads: %s', (name) =>
  compare(inCorpus(`compose/${name}`)),
);

test.each(Object.entries(REFUSED))('Compose refuses %s too', (_name, [files]) => {
  expect(config(write(files), {}).status).toBeGreaterThan(0);
});
