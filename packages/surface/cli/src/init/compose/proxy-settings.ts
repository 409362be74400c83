import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { ComposeService } from '@rehearsal/compose';
import { readTextFile } from '@rehearsal/support';

const SETTINGS_FILE = /(\.conf|\.conf\.template|haproxy\.cfg|Caddyfile)$/;
const FORWARDING =
  /(?:^|(?<=[{};]))[ \t]*(?:proxy_pass|grpc_pass|server|reverse_proxy|ProxyPass)[ \t]+(?!\{)([^;\n]*)/gm;
const LARGEST_FILE = 100_000;

async function filesAt(place: string): Promise<string[]> {
  const names = await readdir(place).catch(() => undefined);
  return (names?.map((name) => path.join(place, name)) ?? [place]).filter((file) => SETTINGS_FILE.test(file));
}

async function textOf(file: string): Promise<string> {
  const found = await stat(file);
  return found.isFile() && found.size <= LARGEST_FILE ? readTextFile(file, 'yaml') : '';
}

/** By file name, where the settings of a proxy such as nginx send requests. They are mounted, or lie in its build context. */
export async function forwardingsOf({ volumes, build }: ComposeService): Promise<[string, string][]> {
  const places = [
    ...volumes.flatMap(({ type, source }) => (type === 'bind' && source) || []),
    ...(build ? [build.context] : []),
  ];
  const found: [string, string][] = [];
  for (const file of new Set((await Promise.all(places.map(filesAt))).flat()))
    for (const [, target = ''] of (await textOf(file).catch(() => ''))
      .replace(/#.*/g, '')
      .matchAll(FORWARDING))
      found.push([path.basename(file), target]);
  return found;
}
