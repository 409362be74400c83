import { buffer } from 'node:stream/consumers';
import { resolveLimits, type Limits } from '@rehearsal/core';
import { parseJson } from '@rehearsal/json-schema';
import {
  decodeText,
  decodingFile,
  fromStorable,
  ProtocolError,
  readTextFile,
  UsageError,
} from '@rehearsal/support';
import { splitPair } from './flag-values';

const STANDARD_INPUT = 'The standard input';

function parse(text: string, subject: string, limits?: Partial<Limits>): unknown {
  try {
    return fromStorable(parseJson(text, resolveLimits(limits)));
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    const remedy = `Quote it for the shell, as in '{"name": "milk"}' or '"milk"'.`;
    throw new UsageError(`${error.message.replace('The body', () => subject)} ${remedy}`, { cause: error });
  }
}

async function readStandardInput(): Promise<string> {
  const bytes = await buffer(process.stdin);
  return decodingFile(STANDARD_INPUT, () => decodeText(bytes, 'json'));
}

/** JSON that is given itself, as `@FILE`, or as `-` for standard input. */
export async function readJsonArgument(argument: string, limits?: Partial<Limits>): Promise<unknown> {
  if (argument === '-') return parse(await readStandardInput(), STANDARD_INPUT, limits);
  if (!argument.startsWith('@')) return parse(argument, 'The request', limits);
  return parse(await readTextFile(argument.slice(1), 'json'), argument.slice(1), limits);
}

/** The values of `--soap-header`, by name. */
export function headerItemsOf(pairs: readonly string[] | undefined): Record<string, unknown> | undefined {
  const items = pairs?.map((pair) => {
    const [name, json] = splitPair(pair, '=', '--soap-header NAME=JSON');
    return [name, parse(json, `The SOAP header ${name}`)] as const;
  });
  return items && Object.fromEntries(items);
}
