import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FileError } from '../errors/errors';
import { messageOf } from '../errors/foreign-error';

/** A run that is killed while writing leaves what was saved before. */
export async function replaceFile(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(draft, text);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new FileError(`cannot be written: ${messageOf(error)}`, { file }, { cause: error });
  }
}
