import { rm } from 'node:fs/promises';
import type { FlagValues } from '../command';
import { loadOptionsOf } from '../flags/contract-flags';
import { runTypesOf } from '../run-types';
import type { INIT_FLAGS } from './init-flags';

type Flags = FlagValues<typeof INIT_FLAGS>;

function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:=@-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Takes the descriptor back if it fails, so that `init` can be run again. */
export async function rolesText(descriptor: string, file: string, flags: Flags): Promise<string> {
  // The descriptor holds the import paths itself.
  const contracts = loadOptionsOf({ ...flags, 'import-path': undefined });
  try {
    return (await runTypesOf(descriptor, file, { contracts })).source;
  } catch (error) {
    await rm(descriptor);
    throw error;
  }
}

/** The command that writes the same file again. */
export function typesCommand(descriptor: string, file: string, flags: Flags): string {
  const imports = (['allow-imports-from', 'import-map'] as const).flatMap((name) =>
    (flags[name] ?? []).flatMap((value) => [`--${name}`, value]),
  );
  return ['rehearsal', 'types', descriptor, '--out', file, ...imports].map(shellWord).join(' ');
}
