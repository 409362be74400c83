import path from 'node:path';
import { isHttpUrl } from '@rehearsal/http';

/** The folder of a file or a URL, and each one above it. */
export function foldersAbove(location: string): string[] {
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
export function staysBelow(name: string): boolean {
  return !/^[\\/]|:|(^|[\\/])\.\.([\\/]|$)/.test(name);
}
