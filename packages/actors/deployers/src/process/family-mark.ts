import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hasProc, type Kinship } from './process-table';

/** The name of a variable by which a daemon is known after it has left its parent and its group. A nested run adds its own. */
export function newFamilyMark(): string {
  return `REHEARSAL_FAMILY_${randomBytes(8).toString('hex').toUpperCase()}`;
}

/** Only Linux tells. */
export function bearersOf(mark: string | undefined, all: readonly Kinship[]): Kinship[] {
  if (mark === undefined || !hasProc()) return [];
  return all.filter(({ pid }) => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(`${mark}=`);
    } catch {
      return false; // It has ended, or is another user's.
    }
  });
}
