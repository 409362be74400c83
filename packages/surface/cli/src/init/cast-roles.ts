import { existsSync } from 'node:fs';
import path from 'node:path';
import { stemOf } from '@rehearsal/choreography';
import type { Model } from '@rehearsal/conformance';
import type { Contract } from '@rehearsal/contract';
import { servicesOf } from '@rehearsal/contracts';
import { UsageError } from '@rehearsal/support';
import { embeddedProtocolFor } from '../embedded-protocol';

const GENERIC_NAME =
  /^(openapi|asyncapi|events|swagger|api|api-docs|service|contract|index|spec|wsdl|v?[\d-]*)$/;
export const TAKEN_NAMES = ['env', 'intercepted', 'test'];

export interface GivenContract {
  readonly role: string | undefined;
  readonly source: string;
}

export interface LoadedContract extends GivenContract {
  readonly contract: Contract;
  /** Of a `.proto` file, as the descriptor gives them. */
  readonly importPaths?: readonly string[] | undefined;
}

export interface NewRole {
  readonly name: string;
  /** One for calls and one for events at most. A participant of the model may have none. */
  readonly contracts: readonly LoadedContract[];
}

/** `bank=contracts/pay.yaml`, or only the path or URL. */
export function readArgument(argument: string): GivenContract {
  const [, role, source] = (!existsSync(argument) && /^([^=/\\:]+)=(.+)$/.exec(argument)) || [];
  return { role, source: source ?? argument };
}

/** A model ignores case and punctuation in names, so this is still its participant's name. */
export function toName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

/** `shop.v1.CartService` gives `CartService`. */
export function shortNameOf(service: string): string {
  return service.slice(service.lastIndexOf('.') + 1);
}

/** `shop.v1.ProductCatalogService` gives `product-catalog`. */
function nameOfService(service: string): string {
  const words = shortNameOf(service).replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '-');
  return toName(words).replace(/-service$/, '');
}

/** Whether a container or a host, such as `cartservice`, is named like the gRPC service of a role. */
export function servesAs(role: NewRole, name: string): boolean {
  const services = servicesOf(callContractOf(role));
  const names = services.length === 1 ? [role.name, ...services] : services.length > 1 ? [role.name] : [];
  return names.some((one) => stemOf(one) === stemOf(toName(name)));
}

function nameFor(contract: Contract, model: Model | undefined): string {
  const { source, name } = contract;
  const [service] = servicesOf(contract);
  const file = path
    .basename(source.replace(/\?.*/, ''))
    .replace(/(\.(openapi|swagger)|[._-](asyncapi|events))?\.\w+$/i, '');
  const own = service === undefined ? [name] : [nameOfService(service), name];
  // A part of a file is not named after the whole.
  const candidates = (service !== undefined && source.includes('#') ? own : [file, ...own]).map(toName);
  const shorter = candidates.map((one) => one.replace(/-?(service|api)$/, ''));
  return (
    [...candidates, ...shorter].find((one) => one !== '' && model?.roleNamed(one)) ??
    candidates.find((one) => !GENERIC_NAME.test(one)) ??
    'service'
  );
}

function hasRoomFor({ contracts }: NewRole, { events }: Contract): boolean {
  return contracts.every(({ contract }) => (contract.events === undefined) !== (events === undefined));
}

/** A role for each contract, and for each participant that is left. Calls and events of one name share a role. */
export function castRoles(contracts: readonly LoadedContract[], model: Model | undefined): NewRole[] {
  const chosen = contracts.flatMap(({ role }) => role ?? []);
  const taken = new Set([...TAKEN_NAMES, ...chosen]);
  const unique = (wanted: string): string => {
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
    taken.add(name);
    return name;
  };
  const roles: { name: string; contracts: LoadedContract[] }[] = [];
  for (const given of contracts) {
    const wanted = given.role ?? nameFor(given.contract, model);
    const mayShare = given.role !== undefined || !chosen.includes(wanted);
    const namesake = mayShare ? roles.find(({ name }) => name === wanted) : undefined;
    if (namesake && hasRoomFor(namesake, given.contract)) namesake.contracts.push(given);
    else if (namesake && given.role !== undefined)
      throw new UsageError(
        `The role "${wanted}" is given two contracts. It may have one for calls and one for events.`,
      );
    else roles.push({ name: given.role ?? unique(wanted), contracts: [given] });
  }
  const vacant = (model?.roles ?? []).filter((participant) =>
    roles.every(({ name }) => model?.roleNamed(name) !== participant),
  );
  return [
    ...roles,
    ...vacant.map((participant) => ({ name: unique(toName(participant) || 'participant'), contracts: [] })),
  ];
}

export function callContractOf({ contracts }: NewRole): Contract | undefined {
  return contracts.find(({ contract }) => contract.events === undefined)?.contract;
}

export function eventContractOf({ contracts }: NewRole): Contract | undefined {
  return contracts.find(({ contract }) => contract.events !== undefined)?.contract;
}

export function protocolFor(roles: readonly NewRole[]): 'kafka' | undefined {
  return embeddedProtocolFor(roles.map(eventContractOf));
}

/** The name of the broker that the roles need, if they do. No role may have it too. */
export function brokerFor(roles: readonly NewRole[]): string | undefined {
  if (!roles.some(eventContractOf)) return undefined;
  let name = 'broker';
  for (let number = 2; roles.some((role) => role.name === name); number++) name = `broker-${number}`;
  return name;
}
