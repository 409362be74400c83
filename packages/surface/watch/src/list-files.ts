import { readdirSync, type Dirent } from 'node:fs';
import path from 'node:path';

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The files under a folder, without following links. `onFolder` hears of each folder before it is read. */
export function* listFiles(
  folder: string,
  skips: (file: string) => boolean,
  onFolder?: (folder: string) => void,
): Generator<string> {
  onFolder?.(folder);
  for (const entry of entriesOf(folder)) {
    const file = path.join(folder, entry.name);
    if (skips(file)) continue;
    if (entry.isDirectory()) yield* listFiles(file, skips, onFolder);
    else yield file;
  }
}
