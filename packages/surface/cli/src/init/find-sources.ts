import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { readTextFile } from '@rehearsal/support';
import { hasModelEnding } from '../flags/model-flags';

const DEEPEST = 3;
const NOT_THE_USERS = /^(\.|node_modules$|dist$|build$|target$|coverage$|vendor$)/;
const OPENAPI = /^(openapi|swagger)\s*:|"(openapi|swagger)"\s*:\s*"[23]\.\d(\.\d+)?"/m;

async function isSource(file: string): Promise<boolean> {
  if (hasModelEnding(file)) return true;
  if (!/\.(wsdl|ya?ml|json)$/i.test(file) || /^package(-lock)?\.json$/.test(path.basename(file)))
    return false;
  const content = await readTextFile(file).catch(() => '');
  // A WSDL with no binding is a part that another imports.
  return /\.wsdl$/i.test(file) ? /<(\w+:)?binding\s/.test(content) : OPENAPI.test(content);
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
