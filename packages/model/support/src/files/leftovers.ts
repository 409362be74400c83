import { createHash, randomBytes } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { codeOf } from '../errors/foreign-error';

const OWNED_NAME = /^\.?rehearsal-[a-z\d]+-([\da-f]{12})-(\d+)-[\da-f]{12}$/;
const PROCESS_SPACE = '/proc/self/ns/pid';
/** A folder with more entries is swept only once, or filling it would take quadratic time. */
const CROWD = 1000;

const crowdedFolders = new Set<string>();

/** A process id means something only on its own machine, and in its own container. */
function placeOfThisProcess(): string {
  const space = existsSync(PROCESS_SPACE) ? readlinkSync(PROCESS_SPACE) : '';
  return createHash('sha256').update(`${hostname()} ${space}`).digest('hex').slice(0, 12);
}

function isDead(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

function unlessRefused<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined; // Tidying up after others must not fail the work at hand.
  }
}

/** A fresh name for something temporary. It tells which process owns it, so that it can be swept after a kill. */
export function ownedName(purpose: string): string {
  return `rehearsal-${purpose}-${placeOfThisProcess()}-${process.pid}-${randomBytes(6).toString('hex')}`;
}

/** Removes from `folder` what has an owned name, if its process ran here as this user and has died. */
export function sweepLeftovers(folder: string): void {
  if (crowdedFolders.has(folder)) return;
  const names = unlessRefused(() => readdirSync(folder)) ?? [];
  if (names.length > CROWD) crowdedFolders.add(folder);
  for (const name of names) {
    const [, place, pid] = OWNED_NAME.exec(name) ?? [];
    if (place === undefined || place !== placeOfThisProcess() || !isDead(Number(pid))) continue;
    const leftover = path.join(folder, name);
    unlessRefused(() => {
      const { uid } = lstatSync(leftover);
      if (uid === (process.geteuid?.() ?? uid)) rmSync(leftover, { recursive: true });
    });
  }
}
