import { getField } from '@rehearsal/support';
import { isPort, mainCommandOf, type Container } from './container';
import { isHttpDial, portOf } from './dials';
import { probeOf } from './health-check';
import { isKafkaClient } from './kafka-cluster';
import { isWebPort, type KnownImage } from './known-images';
import type { Link } from './links';

/** Debuggers, live reload, JMX, SSH, and TLS beside a plain port. */
const SIDE_PORTS = [9229, 9230, 5005, 5678, 2345, 35729, 24678, 9010, 22, 443, 8443];
const PORT_IN_COMMAND =
  /(?:--(?:server\.|http-)?port[ =]|\s-p |\s-c port=|(?:0\.0\.0\.0|\[::\]|[ =]):)(\d{2,5})(?![\w.])/;
const SERVER_VARIABLES = ['PGPORT', 'MYSQL_TCP_PORT', 'RABBITMQ_NODE_PORT'];
const APP_VARIABLE = /^((HTTP|APP|(\w+_)?SERVER|LISTEN|FLASK_RUN)[_.])?PORT$|^ASPNETCORE_(URLS|HTTP_PORTS)$/i;

export interface ListeningPort {
  readonly port: number;
  /** Whether it has other ports, and nothing in the files sets this one apart. */
  readonly isGuess: boolean;
}

function inVariables({ environment }: Container, isWanted: (name: string) => boolean): number[] {
  return Object.entries(environment)
    .filter(([name]) => isWanted(name))
    .map(([, value]) => Number(/^(?:.*http:\/\/[^:;]*:)?(\d+)(?:[;/]|$)/.exec(value)?.[1]));
}

function inCommand(container: Container): number {
  return Number(PORT_IN_COMMAND.exec(mainCommandOf(container).join(' '))?.[1]);
}

function ofServer(container: Container, known: KnownImage, links: readonly Link[]): ListeningPort {
  const dialled = links
    .filter((link) =>
      known.kind === 'kafka' ? isKafkaClient(link) : known.kind === 'tcp' || link.scheme === known.kind,
    )
    .flatMap(({ port }) => port ?? []);
  const stated = [inCommand(container), ...inVariables(container, (name) => SERVER_VARIABLES.includes(name))];
  const own = stated.find(isPort) ?? known.port;
  return { port: dialled.includes(own) ? own : (dialled[0] ?? own), isGuess: false };
}

function ofApp(
  container: Container,
  known: KnownImage | undefined,
  links: readonly Link[],
): ListeningPort | undefined {
  const { name, service, declaredPorts } = container;
  const prefix = name.toUpperCase().replace(/\W/g, '_');
  const labels = Object.keys(service.raw.labels ?? {}).filter((label) => /^traefik\..*\.port$/.test(label));
  const probed = probeOf(container)?.port;
  const stated = [
    inCommand(container),
    ...inVariables(container, (variable) => variable === `${prefix}_PORT`),
    // In a shared env file, these may be meant for another service.
    ...inVariables(
      container,
      (variable) => APP_VARIABLE.test(variable) && !/^(SQL|MAIL|SMTP|DB)/i.test(variable),
    ),
    ...labels.map((label) => Number(getField(service.raw.labels, label))),
    known?.port,
  ].filter(isPort);
  const main = declaredPorts.filter((port) => !SIDE_PORTS.includes(port));
  const dialled = [...links.filter(isHttpDial), ...links].flatMap((link) => portOf(link) ?? []);
  const own = [probed, ...stated, ...main];
  const sure = [
    own.find((port) => port !== undefined && dialled.includes(port)),
    links.find(({ port }) => port !== undefined)?.port,
    stated.find((port) => declaredPorts.includes(port)),
    probed !== undefined && (main.length === 0 || main.includes(probed)) ? probed : undefined,
  ].find(isPort);
  const port =
    sure ??
    main.find(isWebPort) ??
    main[0] ??
    stated[0] ??
    dialled[0] ??
    declaredPorts.find((one) => one % 1000 === 443);
  return port === undefined ? undefined : { port, isGuess: sure === undefined && main.length > 1 };
}

/** The port inside the container at which others reach it. `links` are those that lead to it. */
export function listeningPort(
  container: Container,
  known: KnownImage | undefined,
  links: readonly Link[],
): ListeningPort | undefined {
  return known && known.kind !== 'web' ? ofServer(container, known, links) : ofApp(container, known, links);
}
