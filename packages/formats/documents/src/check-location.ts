import { formatValue, UsageError } from '@rehearsal/support';

function describe(source: unknown): string {
  if (source instanceof URL) return 'a URL object; give its href';
  if (typeof source !== 'string' && !Buffer.isBuffer(source)) return formatValue(source);
  return source.length === 0 ? 'an empty string' : 'by its content; save that to a file';
}

/** Refuses what is neither a path nor a URL, such as the document itself. */
export function checkLocation(source: unknown): void {
  if (typeof source === 'string' && !/^$|^\s*<|^\s*\{\s*"|\n./.test(source)) return;
  throw new UsageError(`A contract is given by its file path or URL, not ${describe(source)}.`);
}
