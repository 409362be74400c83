import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Model } from '@rehearsal/conformance';
import type { Contract } from '@rehearsal/contract';
import { UsageError } from '@rehearsal/support';

const GENERIC_NAME = /^(openapi|swagger|api|api-docs|service|contract|index|spec|wsdl|v?[\d-]*)$/;
const TAKEN_NAMES = ['env', 'intercepted', 'test'];

export interface GivenContract {
  readonly role: string | undefined;
  readonly source: string;
}

export interface NewRole {
  readonly name: string;
  /** A participant of the model may have none. */
  readonly contract?: Contract | undefined;
  readonly source?: string | undefined;
}

/** `bank=contracts/pay.yaml`, or only the path or URL. */
export function readArgument(argument: string): GivenContract {
  const [, role, source] = (!existsSync(argument) && /^([^=/\\:]+)=(.+)$/.exec(argument)) || [];
  return { role, source: source ?? argument };
}

/** A model ignores case and punctuation in names, so this is still its participant's name. */
function toName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

function nameFor({ source, name }: Contract, model: Model | undefined): string {
  const file = path.basename(source.replace(/\?.*/, '')).replace(/(\.(openapi|swagger))?\.\w+$/i, '');
  const candidates = [file, name].map(toName);
  const shorter = candidates.map((one) => one.replace(/-?(service|api)$/, ''));
  return (
    [...candidates, ...shorter].find((one) => one !== '' && model?.roleNamed(one)) ??
    candidates.find((one) => !GENERIC_NAME.test(one)) ??
    'service'
  );
}

/** A role for each contract, and for each participant that is left. */
export function castRoles(
  contracts: readonly (GivenContract & { readonly contract: Contract })[],
  model: Model | undefined,
): NewRole[] {
  const chosen = contracts.flatMap(({ role }) => role ?? []);
  const repeated = chosen.find((name, place) => chosen.indexOf(name) < place);
  if (repeated !== undefined) throw new UsageError(`The role "${repeated}" is given two contracts.`);
  const taken = new Set([...TAKEN_NAMES, ...chosen]);
  const unique = (wanted: string): string => {
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
    taken.add(name);
    return name;
  };
  const roles = contracts.map(({ role, source, contract }) => ({
    name: role ?? unique(nameFor(contract, model)),
    source,
    contract,
  }));
  const vacant = (model?.roles ?? []).filter((participant) =>
    roles.every(({ name }) => model?.roleNamed(name) !== participant),
  );
  return [...roles, ...vacant.map((participant) => ({ name: unique(toName(participant) || 'participant') }))];
}
