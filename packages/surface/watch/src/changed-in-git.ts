import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

async function namesFrom(cwd: string, command: string, ...words: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)('git', [command, '-z', ...words], {
    cwd,
    maxBuffer: Infinity,
  });
  return stdout.split('\0').flatMap((name) => (name === '' ? [] : [path.join(cwd, name)]));
}

async function changedIn(folder: string, since: string | undefined): Promise<string[]> {
  const diff = (...words: string[]): Promise<string[]> =>
    namesFrom(folder, 'diff', '--name-only', '--relative', '--no-renames', ...words, '--');
  const lists = await Promise.all([
    namesFrom(folder, 'ls-files', '--other', '--modified', '--exclude-standard'),
    diff('--cached'),
    since === undefined ? [] : diff('--end-of-options', `${since}...HEAD`),
  ]);
  return lists.flat();
}

/** The files that are not committed, or were changed since a revision. A folder of which git cannot tell counts as changed. */
export async function changedInGit(folders: readonly string[], since?: string): Promise<string[]> {
  const lists = await Promise.all(folders.map((folder) => changedIn(folder, since).catch(() => [folder])));
  return lists.flat();
}
