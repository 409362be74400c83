import { existsSync } from 'node:fs';
import { openRoleContract, Role } from '@rehearsal/choreography';
import { isContractFile, servicesOf } from '@rehearsal/contracts';
import { asBadInput } from '../as-bad-input';
import type { FlagValues } from '../command';
import { contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { shortNameOf, type GivenContract, type LoadedContract } from './cast-roles';
import { fromHere } from './from-here';
import type { INIT_FLAGS } from './init-flags';

type Flags = FlagValues<typeof INIT_FLAGS>;

/** Projects keep copies of these, such as the health service, beside their own. */
const VENDORED = /^(grpc\.(health|reflection|channelz)|google\.(longrunning|iam|cloud\.location))\./;

async function hasOnlyMessages({ role, source }: GivenContract): Promise<boolean> {
  return (
    role === undefined && /\.proto$/i.test(source) && existsSync(source) && !(await isContractFile(source))
  );
}

/** A file with several services gives one for each, unless it is given for a role. */
async function load({ role, source }: GivenContract, flags: Flags): Promise<LoadedContract[]> {
  if (role !== undefined) {
    const contract = await asBadInput(openRoleContract(new Role(role), source, loadOptionsOf(flags)));
    return [{ role, source: fromHere(source), contract }];
  }
  const contract = await contractFrom(source, flags);
  const services = servicesOf(contract);
  if (services.length < 2) return [{ role, source: fromHere(source), contract }];
  const names = services.map(shortNameOf);
  const loaded: LoadedContract[] = [];
  for (const service of services) {
    const name = shortNameOf(service);
    const part = `${source}#${names.indexOf(name) === names.lastIndexOf(name) ? name : service}`;
    loaded.push({ role, source: fromHere(part), contract: await contractFrom(part, flags) });
  }
  return loaded;
}

/** Leaves out the files that have no service, and the services that are copies. */
export async function loadContracts(
  given: readonly GivenContract[],
  flags: Flags,
): Promise<{ contracts: LoadedContract[]; notes: string[] }> {
  const whole: GivenContract[] = [];
  for (const one of given) if (!(await hasOnlyMessages(one))) whole.push(one);
  const all: LoadedContract[] = [];
  // If nothing is left, the first one's error says why.
  for (const one of whole.length > 0 ? whole : given) all.push(...(await load(one, flags)));

  const seen = new Set(all.flatMap(({ role, contract }) => (role === undefined ? [] : servicesOf(contract))));
  const copies = new Set<string>();
  const own = all.filter(({ role, contract }) => {
    const [service] = role === undefined ? servicesOf(contract) : [];
    if (service === undefined) return true;
    if (seen.has(service)) copies.add(service);
    return !copies.has(service) && !VENDORED.test(service) && Boolean(seen.add(service));
  });
  const importPaths = flags['import-path']?.map(fromHere);
  const copied = [...copies].join(', ');
  return {
    contracts: (own.length > 0 ? own : all).map((one) =>
      servicesOf(one.contract).length > 0 ? { ...one, importPaths } : one,
    ),
    notes: copied
      ? [`Several files declare these services, and the first of each was taken: ${copied}.`]
      : [],
  };
}
