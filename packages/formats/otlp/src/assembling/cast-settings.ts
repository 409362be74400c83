import type { ContractWire } from '@rehearsal/contract';
import { plainHttpContract, readContract } from '@rehearsal/contracts';
import { resolveLimits, type LoadOptions } from '@rehearsal/core';
import { formatValue, isPlainObject, UsageError } from '@rehearsal/support';

/** The options for reading spans, with their contracts loaded. */
export interface CastSettings {
  readonly roles: ReadonlyMap<string | undefined, string>;
  readonly tester: string | undefined;
  /** By role, what names the calls to it. */
  readonly wires: ReadonlyMap<string | undefined, ContractWire>;
}

const isName = (value: unknown): boolean => typeof value === 'string' && value !== '';

function checkTable(
  option: string,
  table: unknown,
  isEntry: (value: unknown) => boolean,
  wanted: string,
): void {
  if (table === undefined || (isPlainObject(table) && Object.values(table).every(isEntry))) return;
  throw new UsageError(`"${option}" gives ${wanted}, not ${formatValue(table, 80)}.`);
}

export function checkCastOptions({ roles, tester, contracts, routes }: LoadOptions): void {
  checkTable('roles', roles, isName, "each service's role, as in { 'shop-api': 'shop' }");
  checkTable(
    'contracts',
    contracts,
    isName,
    "the path of each role's OpenAPI file, as in { bank: 'bank.yaml' }",
  );
  const isList = (value: unknown): boolean => Array.isArray(value) && value.every(isName);
  checkTable('routes', routes, isList, "each role's templates, as in { shop: ['GET /products/{sku}'] }");
  if (tester !== undefined && !isName(tester))
    throw new UsageError(`"tester" is a role's name, not ${formatValue(tester)}.`);
  const both = Object.keys(routes ?? {}).find((role) => Object.hasOwn(contracts ?? {}, role));
  if (both !== undefined) throw new UsageError(`"${both}" has a contract, so it takes no routes.`);
}

async function wireOf(file: string): Promise<ContractWire> {
  const refusal = 'A contract for spans is read from files alone.';
  const offline = { send: () => Promise.reject(new UsageError(refusal)), close: () => Promise.resolve() };
  const contract = await readContract(file, {}, () => offline);
  if (contract.protocol === 'rest') return contract.wire;
  throw new UsageError(
    `Only OpenAPI can name a span's operation by its method and path, and ${file} is not that.`,
  );
}

export async function openCastSettings(options: LoadOptions): Promise<CastSettings> {
  checkCastOptions(options);
  const { roles = {}, tester, contracts = {}, routes = {} } = options;
  const wires = new Map<string, ContractWire>();
  for (const [role, listed] of Object.entries(routes))
    wires.set(role, plainHttpContract(resolveLimits(), listed).wire);
  for (const [role, file] of Object.entries(contracts)) wires.set(role, await wireOf(file));
  return { roles: new Map(Object.entries(roles)), tester, wires };
}
