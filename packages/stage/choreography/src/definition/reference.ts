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
  /** Without a caller, the address is one that anybody may be told. */
  | {
      readonly kind: 'partner';
      readonly callee: Callee;
      readonly caller?: Caller;
      readonly part: AddressPart;
    };

function callerOf(player: Player, as: string | undefined, callee: Callee | undefined, site: Site): Caller {
  const { name: service, roles, helps } = player;
  const names = roles.map(({ name }) => name);
  if (as !== undefined && !names.includes(as)) {
    throw site.error(`"${service}" does not play "${as}". ${suggest(as, names)}`);
  }
  if (roles.length > 0) return { role: as ?? (roles.length === 1 ? names[0] : undefined), service };
  const staysInside = callee !== undefined && (callee.role ?? callee.player?.helps) === helps;
  return { role: helps && !staysInside ? helps.name : service, service };
}

export function readReference(inside: string, player: Player, cast: Cast, site: Site): Reference {
  const variable = readVariable(inside, site);
  if (variable) return variable;
  if (inside === 'port' || inside === 'host') return { kind: 'own', part: inside };

  const complain = (problem: string): Error => site.error(`in \${${inside}}, ${problem}`);
  const [, name, last, as] = /^(.+)\.(\w+)(?:\s+as\s+(.+))?$/.exec(inside) ?? [];
  if (name === undefined || last === undefined) {
    const isPartner = [...cast.names, ...cast.brokers].includes(inside);
    const meant = isPartner ? `${inside}.url` : `env.${inside}`;
    throw complain(
      `expected a partner and a part of its address, port, host, or env.NAME. Did you mean \${${meant}}?`,
    );
  }
  const part = ADDRESS_PARTS.find((known) => known === last);
  if (part === undefined) throw complain(`an address has no "${last}". ${suggest(last, ADDRESS_PARTS)}`);

  if (cast.brokers.includes(name)) {
    if (part === 'contractUrl') throw complain('a broker has no contract.');
    const caller = callerOf(player, as, undefined, site);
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
  return { kind: 'partner', callee, part, ...(!isOwn && { caller: callerOf(player, as, callee, site) }) };
}

function ownCallee(role: string, player: Player, cast: Cast, complain: (problem: string) => Error): Callee {
  const own = cast.callees.filter((callee) => callee.player === player);
  const [only, other] = own.filter(({ name }) => role === '' || name === role);
  if (only && !other) return only;
  throw complain(
    `name one of the roles of "${player.name}": ${own.map(({ name }) => `intercepted.${name}.url`).join(', ')}.`,
  );
}
