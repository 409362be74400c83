import path from 'node:path';
import { isHttpUrl } from '@rehearsal/http';

/** The folder of a file or a URL, and each one above it. */
function foldersAbove(location: string): string[] {
  const isRemote = isHttpUrl(location);
  const parentOf = (folder: string): string => (isRemote ? new URL('..', folder).href : path.dirname(folder));
  const folders = new Set([isRemote ? new URL('.', location).href : path.dirname(location)]);
  for (const folder of folders) folders.add(parentOf(folder));
  return [...folders];
}

/** Where the file `name` would be below a folder or a URL. */
export function locationBelow(root: string, name: string): string {
  const steps = name.split(/[\\/]/);
  if (!isHttpUrl(root)) return path.resolve(root, steps.join('/'));
  return new URL(`./${steps.map(encodeURIComponent).join('/')}`, root.replace(/\/?$/, '/')).href;
}

/** Whether a name stays below whatever folder it is looked for in. */
function staysBelow(name: string): boolean {
  return !/^[\\/]|:|(^|[\\/])\.\.([\\/]|$)/.test(name);
}

/** Where the import `name` of the file `from` is looked for, in order. */
export function searchRoots(
  name: string,
  from: string,
  entry: string,
  importPaths: readonly string[],
): string[] {
  const own = foldersAbove(from);
  // What came from a URL reads no local file but those below the folders that the user named.
  const isRemote = isHttpUrl(from);
  if (!staysBelow(name)) return [...own.slice(0, 1), ...(isRemote ? [] : importPaths)];
  return [
    ...new Set([...importPaths, ...own, ...(isRemote && !isHttpUrl(entry) ? [] : foldersAbove(entry))]),
  ];
}
