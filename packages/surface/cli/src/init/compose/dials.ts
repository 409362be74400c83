import { secrecyOfName } from '@rehearsal/support';
import { isPort, type Container } from './container';

/** A host that a container's settings name. It keeps no login, path or query. */
export interface Dial {
  readonly host: string;
  readonly port?: number | undefined;
  readonly scheme?: string | undefined;
  /** The variable or the file that holds it, or `its command`. */
  readonly source: string;
}

type Found = Omit<Dial, 'source'>;

/** An `@` after this is in the path or the query. */
const HOST_AND_PATH = String.raw`[\w.-]+[/?#]|(?<=(?:http|ws)s?://)[\w.-]+:\d+[/?#]`;
/** All up to the last `@`, since people leave `/` and `#` in passwords unescaped. */
const LOGIN = String.raw`(?!${HOST_AND_PATH})(?:(?!://)\S)*@`;
const HOSTS = String.raw`(?:[\w.-]+(?::\d+)?(?:,(?![\w+.-]+://))?)*`;
const URL_IN_TEXT = new RegExp(
  String.raw`(?<![\w+.-])([a-z][\w+.-]*)://(?:${LOGIN})?(${HOSTS})[^\s,;'"]*`,
  'gi',
);
/** What may stand before the host in a gRPC target. */
const GRPC_RESOLVER = /(?<![\w+.-])(dns|passthrough|static):\/\/\//gi;
const HOST_AND_PORT = /(?<![\w.-])([\w.-]+):(\d{2,5})(?![\w.-]|[^\s,;]*@)/g;
/** As in a connection string or a flag: `Host=db;Port=5432`, `Server=db,1433`, `--host db`. */
const HOST_SETTING =
  /(?:\b(?:host|hostname|server|data source)\s*=\s*|(?:^|\s)(?:-h|--[\w-]*host)\s+)(?:tcp:)?([\w.-]+)(?:,(\d+))?(?![\w.:-])/gi;
const HOST_VARIABLE =
  /(host(name)?s?|servers?|addr(ess)?(es)?|endpoints?|ur[li]s?|service|brokers?|nodes?|seeds?|upstream|backend)$/i;

function inText(text: string): Found[] {
  const found: Found[] = [];
  const rest = text.replace(GRPC_RESOLVER, '').replace(URL_IN_TEXT, (_url, scheme: string, hosts: string) => {
    for (const [host = '', port] of hosts.split(',').map((place) => place.split(':')))
      found.push({ host, port: port ? Number(port) : undefined, scheme: scheme.toLowerCase() });
    return ' ';
  });
  const settings = rest.replace(
    /(?:password|pwd|secret|token)\s*=[^;\s]*|(?:^|\s)(?:-[uap]|--[\w-]*(?:user|pass|auth)\w*)[ =]\S+/gi,
    ' ',
  );
  for (const [, host = '', port] of settings.matchAll(HOST_AND_PORT))
    found.push({ host, port: Number(port) });
  for (const [, host = '', port = /\bport\s*=\s*(\d+)/i.exec(settings)?.[1]] of settings.matchAll(
    HOST_SETTING,
  ))
    found.push({ host, port: port ? Number(port) : undefined });
  return found;
}

function inVariable(name: string, value: string, environment: Container['environment']): Found[] {
  if (/image$/i.test(name)) return [];
  // A password such as `user:1234` would pass for an address.
  if (secrecyOfName(name) !== undefined) return inText(value).filter(({ scheme }) => scheme !== undefined);
  if (!HOST_VARIABLE.test(name) || !/^[\w.-]+(,\s*[\w.-]+)*$/.test(value)) return inText(value);
  const stem = name.replace(HOST_VARIABLE, '');
  const port = [`${stem}PORT`, `${stem}port`, `${stem}Port`, `${stem}PORT_NUMBER`, `${name}_PORT`]
    .filter((sibling) => !/^(server_)?port$/i.test(sibling))
    .map((sibling) => environment[sibling])
    .find(Boolean);
  return value.split(/,\s*/).map((host) => ({ host, port: port ? Number(port) : undefined }));
}

/** Whatever looks like an address in a container's environment, its command and a proxy's settings. */
export function dialsOf({ environment, command, forwardings }: Container): Dial[] {
  const found = [
    ...Object.entries(environment).flatMap(([source, value]) =>
      inVariable(source, value, environment).map((dial) => ({ ...dial, source })),
    ),
    ...inText(command.join(' ')).map((dial) => ({ ...dial, source: 'its command' })),
    // A URL with no port may name a group of servers, and not a host.
    ...forwardings.flatMap(([source, target]) =>
      inText(target)
        .filter(({ port }) => port !== undefined)
        .map((dial) => ({ ...dial, source })),
    ),
  ];
  return found
    .filter(({ host }) => host !== '')
    .map((dial) => ({
      ...dial,
      host: dial.host.toLowerCase(),
      port: isPort(dial.port) ? dial.port : undefined,
    }));
}

export function isHttpDial({ scheme = '' }: Dial): boolean {
  return /^(http|ws)s?$/.test(scheme);
}

/** A URL with no port means its scheme's. */
export function portOf(dial: Dial): number | undefined {
  return dial.port ?? (isHttpDial(dial) ? (dial.scheme?.endsWith('s') ? 443 : 80) : undefined);
}

/** Whether a descriptor's `address` can have it as its host. */
export function isHostName(host: string): boolean {
  return /^[\w-]+(\.[\w-]+)*$/.test(host) && URL.parse(`http://${host}`)?.hostname === host;
}
