import type { Contract, ContractOptions } from '@rehearsal/contract';
import { servicesOf } from '@rehearsal/contracts';
import { openContract, type ContractSource } from '@rehearsal/exchange';
import type { Role } from './role';

const EVERY_SERVICE = /#\*?$/;

/** `cart`, `cart-service` and `shop.v1.CartService` have one stem. */
export function stemOf(name: string): string {
  const letters = name.replace(/.*\./, '').replace(/[^\p{L}\p{N}]/gu, '');
  return letters.toLowerCase().replace(/(?<=.)(service|svc|api)$/, '');
}

/** With the import paths of these roles before the others. */
export function withImportPaths<Options extends ContractOptions>(
  options: Options,
  roles: readonly Role[],
): Options {
  const own = roles.flatMap((role) => role.options.importPaths ?? []);
  return own.length === 0 ? options : { ...options, importPaths: [...own, ...(options.importPaths ?? [])] };
}

/** Of a file with several services, a role has the one that is named like it, unless its source says which. */
export async function openRoleContract(
  role: Role,
  source: ContractSource,
  options: ContractOptions,
  open = openContract,
): Promise<Contract> {
  if (typeof source !== 'string') return source;
  const settings = withImportPaths(options, [role]);
  const contract = await open(source.replace(EVERY_SERVICE, ''), settings);
  const services = servicesOf(contract);
  const [namesake, other] = services.filter((service) => stemOf(service) === stemOf(role.name));
  const isChosen = services.length > 1 && namesake !== undefined && other === undefined;
  return isChosen && !EVERY_SERVICE.test(source) ? open(`${source}#${namesake}`, settings) : contract;
}
