import { existsSync } from 'node:fs';
import { isHttpUrl } from '@rehearsal/http';

/** Parts `shop.proto#Cart`, unless a file has that very name. */
export function splitFragment(source: string): { location: string; fragment?: string } {
  const [, location, fragment] = /^(.+)#([^#\\/]*)$/s.exec(source) ?? [];
  if (location === undefined) return { location: source };
  const isUrl = isHttpUrl(source) || source.startsWith('file:');
  const isPart = isUrl || (!existsSync(source) && (existsSync(location) || /\.proto$/i.test(location)));
  return isPart ? { location, ...(fragment && { fragment }) } : { location: source };
}
