import { typeScriptOf } from '@rehearsal/contracts';
import { readTextFile, replaceFile, UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CONTRACT_FLAGS, contractFrom, loadOptionsOf } from '../flags/contract-flags';
import { isSameFile } from '../flags/out-file';
import { isDescriptor, runTypesOf } from '../run-types';

async function isUpToDate(file: string, source: string): Promise<boolean> {
  const saved = await readTextFile(file, 'text').catch(() => '');
  return saved.replaceAll('\r\n', '\n') === source;
}

export const types = defineCommand({
  name: 'types',
  summary: 'Write TypeScript types for a whole run, or for one contract',
  arguments: ['<descriptor or contract>'],
  details:
    "Give the first interface to a run, useChoreography<Roles>(...), or a contract's to a client or a mock, new WSClient<Store>(...).",
  flags: {
    out: { type: 'string', short: 'o', value: 'FILE', help: 'Write to this file instead of standard output' },
    name: {
      type: 'string',
      value: 'NAME',
      help: "Of the first interface (default: Roles, or the contract's name)",
    },
    check: { type: 'boolean', help: 'Write nothing, and fail if the --out file is out of date' },
    ...CONTRACT_FLAGS,
  },
  examples: ['types choreography.yaml --out roles.ts', 'types store.wsdl --out test/store.ts --name Store'],

  async run([input], flags, terminal) {
    const { out, check } = flags;
    if (check && out === undefined) throw new UsageError('--check needs --out, the file to check.');
    const isRun = await isDescriptor(input);
    if (isSameFile(out, input)) {
      throw new UsageError(`--out names the ${isRun ? 'descriptor' : 'contract'} itself. Give a .ts file.`);
    }
    const { name, source } = isRun
      ? await runTypesOf(input, out ?? 'roles.ts', { name: flags.name, contracts: loadOptionsOf(flags) })
      : typeScriptOf(await contractFrom(input, flags), flags.name);
    if (out === undefined) {
      terminal.result({ name, source }, () => source.trimEnd());
      return EXIT.success;
    }
    if (!check) await replaceFile(out, source);
    const upToDate = !check || (await isUpToDate(out, source));
    const verdict = upToDate ? 'is up to date' : 'is out of date; run this again without --check';
    terminal.result({ name, file: out, upToDate }, () =>
      check ? `${out} ${verdict}.` : `Wrote ${name} to ${out}.`,
    );
    return check && !upToDate ? EXIT.failedCheck : EXIT.success;
  },
});
