import path from 'node:path';

/** As one file names another, on any platform. */
export function relativePath(fromFile: string, to: string): string {
  const relative = path.relative(path.dirname(fromFile), to).split(path.sep).join('/');
  return relative.startsWith('../') || path.isAbsolute(relative) ? relative : `./${relative}`;
}
