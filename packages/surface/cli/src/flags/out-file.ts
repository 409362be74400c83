import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { TRACE_FORMAT } from '@rehearsal/core';
import { standardStreamAt, UsageError } from '@rehearsal/support';

function beginningOf(file: string): string {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(200);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

export function isRegularFile(file: string): boolean {
  return !standardStreamAt(file) && statSync(file, { throwIfNoEntry: false })?.isFile() === true;
}

/** A recording may replace an earlier recording, and nothing else. */
export function checkTraceOut(out: string): void {
  if (!isRegularFile(out)) return;
  const beginning = beginningOf(out);
  if (beginning.trim() === '' || beginning.includes(`"${TRACE_FORMAT}"`)) return;
  throw new UsageError(
    `--out would overwrite ${out}, which is not a trace file. Give another name, or remove it.`,
  );
}

/** Also through a link or another spelling of the path. */
export function isSameFile(one: string | undefined, other: string | undefined): boolean {
  if (one === undefined || other === undefined) return false;
  const [first, second] = [one, other].map((file) => statSync(file, { throwIfNoEntry: false, bigint: true }));
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}
