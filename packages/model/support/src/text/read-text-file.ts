import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { FileError } from '../errors/errors';
import { codeOf, messageOf } from '../errors/foreign-error';
import { nearName } from '../errors/near-name';
import { decodeText, EncodingError } from './decode-text';
import type { TextFormat } from './stated-encoding';

async function whyUnreadable(file: string, error: unknown): Promise<string> {
  if (codeOf(error) === 'EISDIR') return 'this is a folder, not a file.';
  if (codeOf(error) !== 'ENOENT') return `cannot be read: ${messageOf(error)}`;
  const near = nearName(path.basename(file), await readdir(path.dirname(file)).catch(() => []));
  const where = path.isAbsolute(file) ? '' : ` (looked from ${process.cwd()})`;
  return `no such file${where}.${near === undefined ? '' : ` Did you mean "${near}"?`}`;
}

/** Fails with a `Failure` that names the file, and says why it cannot be read. */
export async function readFileBytes(file: string, Failure: typeof FileError = FileError): Promise<Buffer> {
  try {
    return await readFile(file);
  } catch (error) {
    throw new Failure(await whyUnreadable(file, error), { file }, { cause: error });
  }
}

/** Makes the `EncodingError` that `decode` may throw a `Failure` at its line of the file. */
export function decodingFile(
  file: string,
  decode: () => string,
  Failure: typeof FileError = FileError,
): string {
  try {
    return decode();
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    const remedy = 'Save it as UTF-8, and let it state no other encoding.';
    throw new Failure(`${error.problem} ${remedy}`, { file, line: error.line }, { cause: error });
  }
}

/** Reads a user's file in the encoding that its format states. Throws `FileError`. */
export async function readTextFile(file: string, format: TextFormat): Promise<string> {
  const bytes = await readFileBytes(file);
  return decodingFile(file, () => decodeText(bytes, format));
}
