import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { FileError } from '../errors/errors';
import { codeOf, messageOf } from '../errors/foreign-error';
import { nearName } from '../errors/near-name';
import { decodeText } from './decode-text';

async function whyUnreadable(file: string, error: unknown): Promise<string> {
  if (codeOf(error) === 'EISDIR') return 'this is a folder, not a file.';
  if (codeOf(error) !== 'ENOENT') return `cannot be read: ${messageOf(error)}`;
  const near = nearName(path.basename(file), await readdir(path.dirname(file)).catch(() => []));
  const where = path.isAbsolute(file) ? '' : ` (looked from ${process.cwd()})`;
  return `no such file${where}.${near === undefined ? '' : ` Did you mean "${near}"?`}`;
}

/** Reads a user's file in whatever encoding it was saved. Fails with a `Failure` that names it. */
export async function readTextFile(file: string, Failure: typeof FileError = FileError): Promise<string> {
  try {
    return decodeText(await readFile(file));
  } catch (error) {
    throw new Failure(await whyUnreadable(file, error), { file }, { cause: error });
  }
}
