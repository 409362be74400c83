import { suggest } from '@rehearsal/support';
import type { Callee, Cast, Player } from './cast';
import type { Site } from './site';
import { readVariable, type Variable } from './template';

const ADDRESS_PARTS = ['url', 'origin', 'host', 'port', 'path', 'contractUrl'] as const;
export type AddressPart = (typeof ADDRESS_PARTS)[number];

export const RESERVED_NAMES = ['env', 'intercepted', '*'];

/** The sender of what passes an edge. Its role is unknown if its service plays several. */
export interface Caller {
  readonly role: string | undefined;
  readonly service: string;
}

/** What a `${...}` in a service's environment or command stands for. */
export type Reference =
  | Variable
  | { readonly kind: 'own'; readonly part: 'port' | 'host' }
  | { readonly kind: 'broker'; readonly broker: string; readonly caller: Caller; readonly part: AddressPart }
  | { readonly kind: 'dependency'; readonly dependency: string; readonly part: 'port' | 'host' }
  /** Without a caller, the address is one that anybody may be told. */
  | {
      readonly kind: 'partner';
      readonly callee: Callee;
      readonly caller?: Caller;
      readonly part: AddressPart;
    };

/** In whose name a service calls, where it does not say. A broker is no callee. */
export function callerOf({ name: service, roles, helps }: Player, callee?: Callee): Caller {
  if (roles.length > 0) return { role: roles.length === 1 ? roles[0]?.name : undefined, service };
  const staysInside = callee !== undefined && (callee.role ?? callee.player?.helps) === helps;
  return { role: helps && !staysInside ? helps.name : service, service };
}

function statedCaller(
  player: Player,
  as: string | undefined,
  callee: Callee | undefined,
  site: Site,
): Caller {
  if (as === undefined) return callerOf(player, callee);
  const names = player.roles.map(({ name }) => name);
  if (names.includes(as)) return { role: as, service: player.name };
  throw site.error(`"${player.name}" does not play "${as}". ${suggest(as, names)}`);
}

export function readReference(inside: string, player: Player, cast: Cast, site: Site): Reference {
  const variable = readVariable(inside, site);
  if (variable) return variable;
  if (inside === 'port' || inside === 'host') return { kind: 'own', part: inside };

  const complain = (problem: string): Error => site.error(`in \${${inside}}, ${problem}`);
  const [, name, last, as] = /^(.+)\.(\w+)(?:\s+as\s+(.+))?$/.exec(inside) ?? [];
  if (name === undefined || last === undefined) {
    const isPartner = [...cast.names, ...cast.brokers].includes(inside);
    const otherwise = cast.dependencies.includes(inside) ? `${inside}.port` : `env.${inside}`;
    const meant = isPartner ? `${inside}.url` : otherwise;
    throw complain(
      `expected a partner and a part of its address, port, host, or env.NAME. Did you mean \${${meant}}?`,
    );
  }
  if (cast.dependencies.includes(name)) {
    if (last === 'host' || last === 'port') return { kind: 'dependency', dependency: name, part: last };
    throw complain(
      `a dependency has only a host and a port. Write the rest yourself, as in redis://\${${name}.host}:\${${name}.port}.`,
    );
  }
  const part = ADDRESS_PARTS.find((known) => known === last);
  if (part === undefined) throw complain(`an address has no "${last}". ${suggest(last, ADDRESS_PARTS)}`);

  if (cast.brokers.includes(name)) {
    if (part === 'contractUrl') throw complain('a broker has no contract.');
    const caller = statedCaller(player, as, undefined, site);
    if (caller.role !== undefined) return { kind: 'broker', broker: name, caller, part };
    throw complain(
      `"${player.name}" plays several roles. Say which connects: \${${inside} as ${player.roles[0]?.name}}.`,
    );
  }
  const isOwn = /^intercepted(\.|$)/.test(name);
  const callee = isOwn
    ? ownCallee(name.slice('intercepted.'.length), player, cast, complain)
    : cast.callee(name, complain);
  if (part === 'contractUrl' && (callee.role?.contract ?? callee.player?.service.contract) === undefined) {
    throw complain(`"${callee.name}" has no contract.`);
  }
  return { kind: 'partner', callee, part, ...(!isOwn && { caller: statedCaller(player, as, callee, site) }) };
}

function ownCallee(role: string, player: Player, cast: Cast, complain: (problem: string) => Error): Callee {
  const own = cast.callees.filter((callee) => callee.player === player);
  const [only, other] = own.filter(({ name }) => role === '' || name === role);
  if (only && !other) return only;
  throw complain(
    `name one of the roles of "${player.name}": ${own.map(({ name }) => `intercepted.${name}.url`).join(', ')}.`,
  );
}
