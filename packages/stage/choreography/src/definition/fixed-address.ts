import { LOOPBACK_NAMES } from '@rehearsal/http';
import { formatValue } from '@rehearsal/support';
import type { ChoreographyOptions, ServerDescription } from '../choreography-options';
import type { Callee, Cast } from './cast';
import type { Site } from './site';

/** Whoever is reached at a fixed address. */
export type AddressOwner =
  | { readonly kind: 'partner'; readonly name: string; readonly callee: Callee }
  | { readonly kind: 'broker' | 'dependency'; readonly name: string };

/** What services dial without being told. */
export interface FixedAddress {
  /** In lower case. An IPv6 address has its brackets. */
  readonly host: string;
  readonly port: number;
  /** Whether a role is called there by HTTPS. */
  readonly isSecure: boolean;
  readonly owner: AddressOwner;
  readonly site: Site;
}

const ADDRESS = /^(?:(https?):\/\/)?([\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])\.?(?::(\d+))?\/?$/i;
const SECURE_BROKER = /^\s*(?:kafkas|mqtts|amqps|(?:sasl_)?ssl):\/\/(?:.*@)?([^/?]*)/i;

export function checkFixedPort(port: number, site: Site): number {
  if (Number.isInteger(port) && port > 0 && port <= 65535) return port;
  throw site.error(`a port is a whole number from 1 to 65535, not ${formatValue(port)}.`);
}

function readAddress(text: string, owner: AddressOwner, site: Site): FixedAddress {
  const isRole = owner.kind === 'partner';
  const [, place] = (owner.kind === 'broker' && SECURE_BROKER.exec(String(text))) || [];
  if (place !== undefined)
    throw site.error(
      `a broker's fixed address takes no TLS. Write only ${place}, and have the services connect without TLS. The broker's "url" may still have it.`,
    );
  const [, scheme, name, digits] = (typeof text === 'string' && ADDRESS.exec(text.trim())) || [];
  const host = URL.parse(`http://${name}`)?.hostname;
  if (
    name === undefined ||
    host === undefined ||
    (!isRole && (scheme !== undefined || digits === undefined))
  ) {
    const form = isRole ? 'catalogue:8080 or https://pay.example' : `${owner.name}:5432`;
    throw site.error(`expected only a host and a port, such as ${form}, not ${formatValue(text)}.`);
  }
  const isSecure = isRole && (scheme === undefined ? digits === '443' : scheme.toLowerCase() === 'https');
  const port = checkFixedPort(Number(digits ?? (isSecure ? 443 : 80)), site);
  return { host, port, isSecure, owner, site };
}

function placeOf({ host, port }: FixedAddress): string {
  return `${LOOPBACK_NAMES.includes(host) ? 'localhost' : host}:${port}`;
}

export function readFixedAddresses(options: ChoreographyOptions, cast: Cast, site: Site): FixedAddress[] {
  const found = new Map<string, FixedAddress>();
  const add = (stated: string | readonly string[] | undefined, owner: AddressOwner, here: Site): void => {
    for (const text of [stated ?? []].flat()) {
      const address = readAddress(text, owner, here);
      const twin = found.get(placeOf(address));
      if (twin && twin.owner !== owner) throw here.error(`"${twin.owner.name}" has the address ${text} too.`);
      found.set(placeOf(address), address);
    }
  };
  for (const role of cast.roles) {
    const { name } = role;
    const callee = cast.callees.find((one) => one.role === role);
    if (callee)
      add(role.options.address, { kind: 'partner', name, callee }, site.at('roles', name, 'address'));
  }
  for (const [key, kind] of [
    ['brokers', 'broker'],
    ['dependencies', 'dependency'],
  ] as const) {
    for (const [name, server] of Object.entries<ServerDescription>(options[key] ?? {}))
      add(server?.address, { kind, name }, site.at(key, name, 'address'));
  }
  return [...found.values()];
}
