import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FileError, messageOf } from '@rehearsal/core';

/** As one file names another, on any platform. */
export function relativePath(fromFile: string, to: string): string {
  const relative = path.relative(path.dirname(fromFile), to).split(path.sep).join('/');
  return relative.startsWith('../') || path.isAbsolute(relative) ? relative : `./${relative}`;
}

export async function writeLines(file: string, lines: readonly string[]): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(
      file,
      lines.map((line) => `${line}\n`),
    );
  } catch (error) {
    throw new FileError(`it cannot be written: ${messageOf(error)}`, { file }, { cause: error });
  }
}
