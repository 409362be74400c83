import path from 'node:path';
import { isHttpUrl } from '@rehearsal/http';

/** A path as the descriptor gives it. */
export function fromHere(source: string): string {
  return isHttpUrl(source) ? source : path.relative('.', source).replaceAll(path.sep, '/') || '.';
}
