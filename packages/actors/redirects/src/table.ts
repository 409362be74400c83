// The preload is built from this file too, so it imports nothing. python/rehearsal_redirects.py decides in the same way.

/** The variable in which a service's processes get their table, as JSON. */
export const TABLE_VARIABLE = 'REHEARSAL_REDIRECTS';
export const LOOPBACK = '127.0.0.1';
/** The port of a look-up, which has none. */
export const ANY_PORT = 0;

export interface Place {
  readonly host: string;
  readonly port: number;
}

/** Where one service's connections lead. Hosts are written as `plainHost` gives them. */
export interface RedirectTable {
  readonly edges: readonly (Place & { readonly to: Place })[];
  /** The addresses with which look-ups of the named hosts are answered. */
  readonly aliases: readonly { readonly host: string; readonly address: string }[];
  /** This machine's names and addresses, apart from loopback. */
  readonly local: readonly string[];
  /** With `ANY_PORT`, the whole host. */
  readonly allowed: readonly Place[];
  /** The gateway's port. Without one, nothing is refused. */
  readonly gateway?: number | undefined;
  /** The port that the service listens on, and the one to which that is moved. */
  readonly own?: { readonly fixed: number; readonly reserved: number } | undefined;
}

export interface Verdict extends Place {
  readonly kind: 'edge' | 'own' | 'local' | 'allowed' | 'refused';
}

const THIS_MACHINE = ['', LOOPBACK, '::1', '0.0.0.0', '::'];

/** One spelling for each host. The usual loopback addresses are all `localhost`. */
export function plainHost(host: string): string {
  const plain = host
    .toLowerCase()
    .replace(/^\[|\]$|\.$/g, '')
    .replace(/^::ffff:(?=\d+\.)/, '');
  return THIS_MACHINE.includes(plain) ? 'localhost' : plain;
}

export function isLoopbackHost(host: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3})$/.test(host);
}

export function authorityOf({ host, port }: Place): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function isAllowed(allowed: readonly Place[], { host, port }: Place): boolean {
  return allowed.some(
    (one) => one.host === host && (one.port === port || one.port === ANY_PORT || port === ANY_PORT),
  );
}

/** What becomes of a connection to this place, and where it goes. */
export function decide(table: RedirectTable, dialled: Place): Verdict {
  const { port } = dialled;
  const plain = plainHost(dialled.host);
  const host = table.aliases.find(({ address }) => address === plain)?.host ?? plain;
  if (host === 'localhost' && port === table.own?.fixed)
    return { kind: 'own', host: LOOPBACK, port: table.own.reserved };
  const edge = table.edges.find((one) => one.host === host && one.port === port);
  if (edge) return { kind: 'edge', ...edge.to };
  const onward = { host: host === plain ? dialled.host : host, port };
  if (isLoopbackHost(host) || table.local.includes(host)) return { kind: 'local', ...onward };
  if (table.gateway === undefined || isAllowed(table.allowed, { host, port }))
    return { kind: 'allowed', ...onward };
  return { kind: 'refused', host, port };
}

/** The answer to a look-up of a host that has a fixed address. */
export function aliasOf(table: RedirectTable, name: string): string | undefined {
  const host = plainHost(name);
  if (!table.edges.some((edge) => edge.host === host)) return undefined;
  return table.aliases.find((alias) => alias.host === host)?.address;
}
