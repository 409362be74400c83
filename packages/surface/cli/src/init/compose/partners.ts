import { servesAs, toName, type NewRole } from '../cast-roles';
import { isHostName, isHttpDial, portOf } from './dials';
import type { Discretion } from './discretion';
import type { Link } from './links';
import type { Names } from './names';
import type { Partner } from './system';

/** Such a variable holds the system's own public address, or one that only a browser opens. */
const NOT_DIALLED =
  /cors|origin|redirect|callback|public|external|frontend|allowed|trusted|site_?url|^(app|root|web|client)_url|docs?_|logo|audience|_proxy$|virtual_host|^(vite|react_app|vue_app)_/i;
const THIS_MACHINE = /(^|\.)localhost$|^127\.|^0\.0\.0\.0$/;
const HOST_MACHINE = /^host\.(docker|containers)\.internal$/;
const SECOND_LEVELS = /^(co|com|org|net|gov|ac|example)$/;

/** `api.stripe.com` gives `stripe`. */
function nameOf(host: string): string {
  if (HOST_MACHINE.test(host) || /^[\d.]+$/.test(host)) return 'host';
  const labels = host.split('.');
  return labels.slice(0, -1).findLast((label) => !SECOND_LEVELS.test(label)) ?? labels[0] ?? host;
}

/** Whether the host, or a variable such as `CART_SERVICE_ADDR`, is named like a role's gRPC service. */
function isTargetOf(role: NewRole, { host, source }: Link): boolean {
  const variable = source.replace(/(_(grpc|addr(ess)?|target|endpoint|host|url))+$/i, '');
  return [host.replace(/\..*/, ''), variable].some((name) => servesAs(role, name));
}

/** The hosts outside the Compose files that services name. Those that serve HTTP or a given gRPC service become mocked roles. */
export class Partners {
  readonly #byHost = new Map<string, Partner>();
  readonly #vacant: Set<NewRole>;

  constructor(
    vacant: readonly NewRole[],
    private readonly names: Names,
    private readonly discretion: Discretion,
  ) {
    this.#vacant = new Set(vacant);
  }

  /** With the given roles that neither a container nor a host has. */
  get all(): Partner[] {
    const rest = [...this.#vacant].map((role) => ({ name: role.name, addresses: [], role }));
    return [...new Set(this.#byHost.values()), ...rest];
  }

  /** The partner that a link leads to, or else what is to be said of it, if anything. */
  meet(link: Link): Partner | string | undefined {
    const { host, scheme, source } = link;
    if (!isHostName(host) || THIS_MACHINE.test(host) || NOT_DIALLED.test(source)) return undefined;
    const isTarget = !isHttpDial(link) && link.port !== undefined && this.#isForRole(link);
    if (!(isHttpDial(link) || isTarget) || !this.discretion.allowsHost(host)) {
      const isAddress =
        link.port !== undefined ? scheme !== undefined || host.includes('.') : isHttpDial(link);
      return isAddress
        ? `It names a host outside the Compose files in ${source}. Give that an address here, or list it under network.allow.`
        : undefined;
    }
    const isSecure = scheme?.endsWith('s');
    const port = portOf(link);
    const place = port === (isSecure ? 443 : 80) ? host : `${host}:${port}`;
    const partner = this.#byHost.get(`${host}:${port}`) ?? this.#add(link);
    if (!this.#byHost.has(`${host}:${port}`))
      partner.addresses.push(
        isTarget && !isSecure ? `${host}:${port}` : `${isSecure ? 'https' : 'http'}://${place}`,
      );
    this.#byHost.set(`${host}:${port}`, partner);
    return partner;
  }

  #isForRole(link: Link): boolean {
    const isKnown = this.#byHost.has(`${link.host}:${link.port}`);
    return isKnown || [...this.#vacant].some((role) => isTargetOf(role, link));
  }

  #add(link: Link): Partner {
    const { host, source } = link;
    const words = `-${toName(source)}-${toName(nameOf(host))}-`;
    const role =
      [...this.#vacant].find((one) => isTargetOf(one, link)) ??
      [...this.#vacant].find(
        ({ name, contracts }) => contracts.length > 0 && words.includes(`-${toName(name)}-`),
      );
    if (role) this.#vacant.delete(role);
    return { name: role?.name ?? this.names.take(nameOf(host)), addresses: [], role };
  }
}
