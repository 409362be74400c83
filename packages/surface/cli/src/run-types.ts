import path from 'node:path';
import { Choreography } from '@rehearsal/choreography';
import type { ContractOptions } from '@rehearsal/contract';
import { quoted } from '@rehearsal/shapes';
import { isPlainObject, parseYaml, readTextFile } from '@rehearsal/support';
import { asBadInput } from './as-bad-input';

const DEFAULT_NAME = 'Roles';

/** Whether a file is meant as a descriptor rather than a contract, even if it has a mistake. */
export async function isDescriptor(file: string): Promise<boolean> {
  const text = /\.(ya?ml|json)$/i.test(file) ? await readTextFile(file, 'yaml').catch(() => '') : '';
  if (!/\b(roles|services)["']?\s*:/.test(text) || /^["']?(openapi|swagger|asyncapi)["']?\s*:/m.test(text))
    return false;
  try {
    const { value } = parseYaml(text, file);
    return isPlainObject(value) && !['openapi', 'swagger', 'asyncapi'].some((key) => key in value);
  } catch {
    return !/"(openapi|swagger|asyncapi)"\s*:/.test(text);
  }
}

/** A file's name may hold anything, a line break too. */
function asWord(text: string): string {
  return /^[\p{L}\p{N}_./@-]+$/u.test(text) ? text : quoted(text);
}

/**
 * The module with a descriptor's `Roles`. It is the same from any folder and on any machine.
 * @param out Where it will be saved.
 */
export async function runTypesOf(
  descriptor: string,
  out: string,
  { name = DEFAULT_NAME, contracts = {} }: { name?: string | undefined; contracts?: ContractOptions } = {},
): Promise<{ name: string; source: string }> {
  const from = path.relative(path.dirname(out), descriptor).split(path.sep).join('/');
  const words = [from, '--out', path.basename(out), ...(name === DEFAULT_NAME ? [] : ['--name', name])];
  const header =
    '// Generated. After a change to the descriptor or a contract, run this in the folder of this file:\n' +
    `//   npx rehearsal types ${words.map(asWord).join(' ')}\n` +
    // Checking it would double the compiler's time for a large contract.
    '/* eslint-disable */\n// @ts-nocheck\n';
  const choreography = await Choreography.load(descriptor);
  return await asBadInput(choreography.writeTypes({ name, header, contracts }));
}
