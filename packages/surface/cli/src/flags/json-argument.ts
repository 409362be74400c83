import { buffer } from 'node:stream/consumers';
import { resolveLimits, type Limits } from '@rehearsal/core';
import { decodeText, fromStorable, ProtocolError, readTextFile, UsageError } from '@rehearsal/support';
import { splitPair } from './flag-values';

async function parse(text: string, subject: string, limits?: Partial<Limits>): Promise<unknown> {
  const { parseJson } = await import('@rehearsal/json-schema');
  try {
    return fromStorable(parseJson(text, resolveLimits(limits)));
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    const remedy = `Quote it for the shell, as in '{"name": "milk"}' or '"milk"'.`;
    throw new UsageError(`${error.message.replace('The body', () => subject)} ${remedy}`, { cause: error });
  }
}

/** JSON that is given itself, as `@FILE`, or as `-` for standard input. */
export async function readJsonArgument(argument: string, limits?: Partial<Limits>): Promise<unknown> {
  if (argument === '-') return parse(decodeText(await buffer(process.stdin)), 'The standard input', limits);
  if (!argument.startsWith('@')) return parse(argument, 'The request', limits);
  return parse(await readTextFile(argument.slice(1)), argument.slice(1), limits);
}

export async function soapHeadersOf(
  pairs: readonly string[] | undefined,
): Promise<Record<string, unknown> | undefined> {
  if (pairs === undefined) return undefined;
  const blocks = pairs.map(async (pair) => {
    const [name, json] = splitPair(pair, '=', '--soap-header NAME=JSON');
    return [name, await parse(json, `The SOAP header ${name}`)] as const;
  });
  return Object.fromEntries(await Promise.all(blocks));
}
