import { typeScriptOf } from '@rehearsal/contracts';
import { readTextFile, replaceFile, UsageError } from '@rehearsal/support';
import { defineCommand, EXIT } from '../command';
import { CONTRACT_FLAGS, contractFrom } from '../flags/contract-flags';
import { isSameFile } from '../flags/out-file';

async function isUpToDate(file: string, source: string): Promise<boolean> {
  const saved = await readTextFile(file, 'text').catch(() => '');
  return saved.replaceAll('\r\n', '\n') === source;
}

export const types = defineCommand({
  name: 'types',
  summary: "Write TypeScript types for a contract's messages",
  arguments: ['<contract>'],
  details: 'Give the first interface to a client or a mock: new WSClient<Store>(...).',
  flags: {
    out: { type: 'string', short: 'o', value: 'FILE', help: 'Write to this file instead of standard output' },
    name: { type: 'string', value: 'NAME', help: "Of the first interface (default: the contract's name)" },
    check: { type: 'boolean', help: 'Write nothing, and fail if the --out file is out of date' },
    ...CONTRACT_FLAGS,
  },
  examples: ['types store.wsdl --out test/store.ts --name Store'],

  async run([contract], flags, terminal) {
    const { out, check } = flags;
    if (check && out === undefined) throw new UsageError('--check needs --out, the file to check.');
    if (isSameFile(out, contract)) {
      throw new UsageError('--out names the contract itself. Give a .ts file.');
    }
    const { name, source } = typeScriptOf(await contractFrom(contract, flags), flags.name);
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
