import { callContractOf, type NewRole } from '../cast-roles';
import { knownAs, seemsToEnd } from './classify';
import type { Container } from './container';
import { isHostName, isHttpDial } from './dials';
import type { Discretion } from './discretion';
import { patienceOf, probeOf } from './health-check';
import { isWebPort, type KnownImage } from './known-images';
import type { Link, Links } from './links';
import { listeningPort } from './listening-port';
import { sourceCommandOf } from './source-command';
import type { Part } from './system';

const USUAL_READY_TIMEOUT = 30_000;
const SLOW_READY_TIMEOUT = 120_000;

export interface Surroundings {
  readonly links: Links;
  readonly discretion: Discretion;
  /** The services whose end others wait for. */
  readonly awaited: ReadonlySet<string>;
  /** The addresses that earlier parts have. */
  readonly takenAddresses: Set<string>;
}

export function kindOf(
  container: Container,
  role: NewRole | undefined,
  { links, awaited }: Surroundings,
): Part['kind'] {
  const incoming = links.to(container);
  const known = knownAs(container, incoming);
  if (awaited.has(container.name)) return 'job';
  if (role && callContractOf(role)) return 'service';
  if (seemsToEnd(container, known, incoming)) return 'job';
  if (!known || known.kind === 'web') return 'service';
  return known.kind === 'tcp' ? 'dependency' : known.kind;
}

function addressesOf(
  container: Container,
  port: number,
  { links, takenAddresses }: Surroundings,
  doubts: string[],
): string[] {
  const hosts =
    container.service.networkMode === 'host'
      ? ['localhost']
      : [container.name, ...links.aliasesOf(container), ...links.to(container).map(({ host }) => host)];
  return [...new Set(hosts.map((host) => host.toLowerCase()))]
    .filter(isHostName)
    .map((host) => `${host}:${port}`)
    .filter((address) => {
      const isFree = !takenAddresses.has(address);
      if (!isFree) doubts.push(`It answers to ${address} too, which another service has here.`);
      takenAddresses.add(address);
      return isFree;
    });
}

function speaksHttp(
  container: Container,
  port: number,
  known: KnownImage | undefined,
  incoming: readonly Link[],
): boolean {
  const probe = probeOf(container);
  if (port % 1000 === 443 || /grpc/i.test(container.healthTest.join(' '))) return false;
  if ((probe?.isHttp && probe.port === port) || known?.kind === 'web') return true;
  if (incoming.length > 0 && port !== 80)
    return incoming.some(({ scheme, source }) => scheme === 'http' && !/grpc|otlp/i.test(source));
  return isWebPort(port);
}

function portDoubts(
  container: Container,
  part: Pick<Part, 'kind' | 'port'>,
  incoming: readonly Link[],
): string[] {
  const { port, kind } = part;
  if (kind === 'job') return [];
  if (port === undefined)
    return [
      'No port was found, so nobody can call it. If it listens, give it a "port", and its role an "address".',
    ];
  const others = new Set(
    incoming.flatMap((link) => (link.port === undefined || link.port === port ? [] : link.port)),
  );
  const isSecure = incoming.some(
    (link) => isHttpDial(link) && link.scheme?.endsWith('s') && (link.port ?? 443) === port,
  );
  return [
    ...(others.size > 0
      ? [
          `It is also dialled at ${[...others].join(' and ')}, but only port ${port} is carried. To let such calls pass unrecorded, list ${[...others].map((other) => `${container.name}:${other}`).join(' and ')} under network.allow.`,
        ]
      : []),
    ...(kind === 'service' && (isSecure || port % 1000 === 443)
      ? ['It seems to serve HTTPS. If it has a plain port too, give that.']
      : []),
    ...(container.service.networkMode ? ['It has a network_mode, so check its address.'] : []),
  ];
}

export function draftPart(
  container: Container,
  cast: Pick<Part, 'name' | 'kind' | 'role'>,
  around: Surroundings,
): Part {
  const { service, healthTest, declaredPorts } = container;
  const { kind } = cast;
  const incoming = around.links.to(container);
  const known = knownAs(container, incoming);
  const found = kind === 'job' ? undefined : listeningPort(container, known, incoming);
  const port = found?.port;
  const doubts = portDoubts(container, { kind, port }, incoming);
  if (found?.isGuess) doubts.push(`Of its ports ${declaredPorts.join(', ')}, the draft takes ${port}.`);
  if (kind === 'job' && !around.awaited.has(container.name))
    doubts.push(
      'It seems to run once and end. A run waits for that only if a service depends on it with service_completed_successfully.',
    );
  if (service.replicas > 1) doubts.push(`Compose runs ${service.replicas} of it, and the draft one.`);
  const isHttp = kind === 'service' && port !== undefined && speaksHttp(container, port, known, incoming);
  const probe = probeOf(container);
  const isKnown =
    probe?.service !== undefined || (cast.role !== undefined && callContractOf(cast.role) !== undefined);
  if (kind === 'service' && port !== undefined && !isHttp && !isKnown && !isWebPort(port) && !service.build)
    doubts.push('It is taken to speak HTTP or gRPC. If it speaks something else, make it a dependency.');

  const { path: probed, service: asked } = (kind === 'service' && probe?.port === port && probe) || {};
  const serving =
    asked === '' ? 'serving' : asked && around.discretion.allows(asked) ? { serving: asked } : undefined;
  const path = probed !== undefined && around.discretion.allows(probed) ? probed : undefined;
  const isChecked = healthTest.length > 0 && kind !== 'job';
  const patience = Math.max(isChecked ? patienceOf(container) : 0, known?.isSlow ? SLOW_READY_TIMEOUT : 0);
  return {
    ...cast,
    container: container.name,
    port,
    addresses: port === undefined ? [] : addressesOf(container, port, around, doubts),
    ready:
      path !== undefined && probe?.isPlainGet ? { path } : (serving ?? (isChecked ? 'healthy' : undefined)),
    readyTimeout: patience > USUAL_READY_TIMEOUT ? patience : undefined,
    isHttp,
    healthPath: path,
    source: kind === 'service' ? sourceCommandOf(container, port, around.discretion) : undefined,
    needs: [],
    doubts,
  };
}
