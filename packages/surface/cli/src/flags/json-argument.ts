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

async function readArgument(argument: string): Promise<[text: string, subject: string]> {
  if (argument === '-') return [await readStandardInput(), STANDARD_INPUT];
  if (!argument.startsWith('@')) return [argument, 'The request'];
  return [await readTextFile(argument.slice(1), 'json'), argument.slice(1)];
}

/** JSON that is given itself, as `@FILE`, or as `-` for standard input. */
export async function readJsonArgument(argument: string, limits?: Partial<Limits>): Promise<unknown> {
  return parse(...(await readArgument(argument)), limits);
}

/** The same for the frames of a stream: an array, one value, or one object on each line. */
export async function readJsonFrames(argument: string, limits?: Partial<Limits>): Promise<unknown[]> {
  const [text, subject] = await readArgument(argument);
  const lines = text.split('\n').map((line) => line.trim());
  if (!lines.every((line) => /^(\{.*\})?$/s.test(line))) return [parse(text, subject, limits)].flat();
  return lines.flatMap((line, at) =>
    line === '' ? [] : [parse(line, `${subject}, line ${at + 1},`, limits)],
  );
}

/** The values of `--soap-header`, by name. */
export function headerItemsOf(pairs: readonly string[] | undefined): Record<string, unknown> | undefined {
  const items = pairs?.map((pair) => {
    const [name, json] = splitPair(pair, '=', '--soap-header NAME=JSON');
    return [name, parse(json, `The SOAP header ${name}`)] as const;
  });
  return items && Object.fromEntries(items);
}
