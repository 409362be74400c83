import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ownedName, sweepLeftovers } from './leftovers';

/** Makes a private folder, which the caller removes. If it is killed first, the next process to make one does. */
export function makeTemporaryFolder(purpose: string): string {
  sweepLeftovers(tmpdir());
  const folder = path.join(tmpdir(), ownedName(purpose));
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}
