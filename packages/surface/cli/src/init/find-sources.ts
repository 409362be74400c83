import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { isContractFile } from '@rehearsal/contracts';
import { hasModelEnding } from '../flags/model-flags';

const DEEPEST = 3;
const NOT_THE_USERS = /^(\.|node_modules$|dist$|build$|target$|coverage$|vendor$)/;

async function isSource(file: string): Promise<boolean> {
  if (/^package(-lock)?\.json$/.test(path.basename(file))) return false;
  return hasModelEnding(file) || (await isContractFile(file));
}

/** The contracts and models in a folder and just below it. */
export async function findSources(folder: string, depth = 0): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const file = path.join(folder, entry.name);
    if (NOT_THE_USERS.test(entry.name)) continue;
    if (entry.isDirectory() && depth < DEEPEST) found.push(...(await findSources(file, depth + 1)));
    else if (await isSource(file)) found.push(file);
  }
  return found.sort();
}
