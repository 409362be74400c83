import { statSync } from 'node:fs';
import path from 'node:path';
import { FileError } from '@rehearsal/support';
import { readEnvFile } from './env-file';
import type { Variables } from './variables';

const STANDARD_NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const OVERRIDE_NAMES = [
  'compose.override.yml',
  'compose.override.yaml',
  'docker-compose.override.yml',
  'docker-compose.override.yaml',
];

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function firstIn(folder: string, names: readonly string[]): string[] {
  return names
    .map((name) => path.join(folder, name))
    .filter(isFile)
    .slice(0, 1);
}

/** The file, and if it has one of the standard names, the override file that Compose adds to it. */
export function composeFilesAt(file: string): string[] {
  const isStandard = STANDARD_NAMES.includes(path.basename(file));
  return [file, ...(isStandard ? firstIn(path.dirname(file), OVERRIDE_NAMES) : [])];
}

/** The file of a folder that has one of the standard names. */
export function composeFileIn(folder: string): string | undefined {
  return firstIn(folder, STANDARD_NAMES)[0];
}

/** The files that Compose reads in a folder when it is given none. */
export function composeFilesIn(folder: string, variables: Variables): string[] {
  const listed = variables.get('COMPOSE_FILE');
  const separator = variables.get('COMPOSE_PATH_SEPARATOR') ?? path.delimiter;
  if (listed) return listed.split(separator).map((file) => path.resolve(folder, file));
  const files = firstIn(folder, STANDARD_NAMES).flatMap(composeFilesAt);
  if (files.length === 0)
    throw new FileError(`this folder has none of ${STANDARD_NAMES.join(', ')}.`, { file: folder });
  return files;
}

/** The variables of `outer`, and for the other names those of the env files, or with none, of the folder's `.env`. */
export async function projectVariables(
  outer: Variables,
  folder: string,
  envFiles: readonly string[],
): Promise<Variables> {
  const values = new Map<string, string>();
  const variables = outer.orElse(values);
  for (const file of envFiles.length > 0 ? envFiles : firstIn(folder, ['.env']))
    for (const [name, value] of await readEnvFile(file, outer, values)) values.set(name, value);
  return variables;
}
