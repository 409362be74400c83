import { readFileSync } from 'node:fs';
import { codeOf, FileError, messageOf, UsageError } from '@rehearsal/support';

/** Splits at the first `separator`. The error does not repeat the text, which may be a secret. */
export function splitPair(text: string, separator: string, usage: string): [string, string] {
  const at = text.indexOf(separator);
  if (at <= 0) throw new UsageError(`Expected ${usage}, but there is no name before a "${separator}".`);
  return [text.slice(0, at), text.slice(at + 1)];
}

/** Splits each at its last `=`, since the first part may be a URL with a query such as ?xsd=1. */
export function mappingOf(usage: string, pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.lastIndexOf('=');
      if (at <= 0) throw new UsageError(`Expected ${usage}, not "${pair}".`);
      return [pair.slice(0, at), pair.slice(at + 1)];
    }),
  );
}

export function readFlagFile(flag: string, file: string | undefined): Buffer | undefined {
  try {
    return file === undefined ? undefined : readFileSync(file);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new FileError(`cannot be read for ${flag}: ${cause}.`, { file: file ?? '' }, { cause: error });
  }
}

/** A certificate and its key, which are no use apart. */
export function readKeyPair(
  prefix: string,
  cert: string | undefined,
  key: string | undefined,
): { cert: Buffer | undefined; key: Buffer | undefined } {
  if ((cert === undefined) !== (key === undefined))
    throw new UsageError(`${prefix}cert and ${prefix}key go together.`);
  return { cert: readFlagFile(`${prefix}cert`, cert), key: readFlagFile(`${prefix}key`, key) };
}
