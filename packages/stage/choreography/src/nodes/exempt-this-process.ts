import { proxyExemption } from './proxy-exemption';

const holders = new Set<{ readonly hosts: readonly string[] }>();
let changes: { name: string; before: string | undefined; ours: string }[] = [];

/** Runs may overlap and end in any order, so the variables are worked out anew from the user's own. */
function apply(): void {
  for (const { name, before } of changes.filter(({ name, ours }) => process.env[name] === ours)) {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  }
  const hosts = [...holders].flatMap((holder) => holder.hosts);
  const added = hosts.length === 0 ? {} : proxyExemption(process.env, [], hosts);
  changes = Object.entries(added).map(([name, ours]) => ({ name, before: process.env[name], ours }));
  Object.assign(process.env, added);
}

/** For a service that runs in this process, whose HTTP library reads `process.env`. Returns the function that undoes it. */
export function exemptThisProcess(hosts: readonly string[]): () => void {
  const holder = { hosts };
  holders.add(holder);
  apply();
  return () => {
    if (holders.delete(holder)) apply();
  };
}
