import {
  readDockerfile,
  splitWords,
  tcpPortsOf,
  type ComposeService,
  type Dockerfile,
} from '@rehearsal/compose';
import { forwardingsOf } from './proxy-settings';
import { knownImage } from './known-images';

/** A Compose service, together with what its Dockerfile adds. */
export interface Container {
  readonly name: string;
  readonly service: ComposeService;
  readonly dockerfile: Dockerfile | undefined;
  readonly environment: Readonly<Record<string, string>>;
  /** Its entry point and its command, as far as they are known. */
  readonly command: readonly string[];
  /** Empty if it has no health check that is known here. */
  readonly healthTest: readonly string[];
  /** The TCP ports under `ports` and `expose`, and then those of its Dockerfile. */
  readonly declaredPorts: readonly number[];
  /** For a proxy: each file of its settings, with a place to which that sends requests. */
  readonly forwardings: readonly (readonly [string, string])[];
}

export function isPort(port: number | undefined): port is number {
  return port !== undefined && Number.isInteger(port) && port > 0 && port <= 65_535;
}

export async function readContainer(service: ComposeService): Promise<Container> {
  const dockerfile = service.build && (await readDockerfile(service.build));
  const entrypoint = service.entrypoint ?? dockerfile?.entrypoint ?? [];
  const command = service.command ?? (service.entrypoint ? [] : dockerfile?.command) ?? [];
  const test = service.healthcheck?.test.length ? service.healthcheck.test : (dockerfile?.healthcheck ?? []);
  const image = dockerfile?.from ?? service.image ?? '';
  const mayBeProxy = knownImage(image)?.kind === 'web' || /nginx|haproxy/.test(image);
  const published = tcpPortsOf(service).map(({ target }) => target);
  return {
    name: service.name,
    service,
    dockerfile,
    environment: { ...dockerfile?.environment, ...service.environment },
    command: [...entrypoint, ...command],
    forwardings: mayBeProxy ? await forwardingsOf(service) : [],
    healthTest: test[0] === 'NONE' ? [] : test,
    declaredPorts: [...new Set([...published, ...service.expose, ...(dockerfile?.expose ?? [])])].filter(
      isPort,
    ),
  };
}

/** The line of `sh -c line`. */
export function shellLineOf([program = '', flag = '', line]: readonly string[]): string | undefined {
  return /(^|\/)(ba|a|da)?sh$/.test(program) && /^-\w*c$/.test(flag) ? line : undefined;
}

/** The words of the program that keeps the container running: with a shell, of its last step. */
export function mainCommandOf({ command }: Container): readonly string[] {
  const line = shellLineOf(command);
  if (line === undefined) return command;
  const last =
    line
      .trim()
      .split(/&&|;|(?<!\\)\n/)
      .at(-1) ?? '';
  return splitWords(last.replace(/^\s*exec /, '').replaceAll('\\\n', ' ')) ?? [];
}
