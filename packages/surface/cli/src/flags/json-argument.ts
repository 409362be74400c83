import { buffer } from 'node:stream/consumers';
import { resolveLimits, type Limits } from '@rehearsal/core';
import { ExactNumber, parseExactJson, withDecimalStrings } from '@rehearsal/json-schema';
import { parseScaled } from '@rehearsal/shapes';
import {
  decodeText,
  decodingFile,
  fromStorable,
  isPlainObject,
  mapFields,
  ProtocolError,
  readTextFile,
  UsageError,
} from '@rehearsal/support';
import { splitPair } from './flag-values';

const STANDARD_INPUT = 'The standard input';

/** In a binary message a string is never a number, so a long number must stay one. Only a float can take a fraction. */
function withLongNumbers(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withLongNumbers);
  if (!(value instanceof ExactNumber))
    return isPlainObject(value) ? mapFields(value, withLongNumbers) : value;
  const exact = parseScaled(value.text);
  if (exact?.scale === 0) return exact.units;
  // Rounded to a whole number, it would pass for an integer.
  return Number.isInteger(Number(value.text)) ? value : Number(value.text);
}

interface Reading {
  readonly limits?: Partial<Limits> | undefined;
  /** Whether the JSON stands for a binary message. */
  readonly isBinary?: boolean;
}

function parse(text: string, subject: string, { limits, isBinary }: Reading = {}): unknown {
  try {
    const exact = parseExactJson(text, resolveLimits(limits).maxDepth);
    return fromStorable(withDecimalStrings(isBinary ? withLongNumbers(exact) : exact));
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
export async function readJsonArgument(argument: string, reading: Reading): Promise<unknown> {
  return parse(...(await readArgument(argument)), reading);
}

/** The same for the frames of a stream: an array, one value, or one object on each line. */
export async function readJsonFrames(argument: string, reading: Reading): Promise<unknown[]> {
  const [text, subject] = await readArgument(argument);
  const lines = text.split('\n').map((line) => line.trim());
  if (!lines.every((line) => /^(\{.*\})?$/s.test(line))) return [parse(text, subject, reading)].flat();
  return lines.flatMap((line, at) =>
    line === '' ? [] : [parse(line, `${subject}, line ${at + 1},`, reading)],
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
