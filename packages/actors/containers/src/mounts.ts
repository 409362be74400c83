import { statSync } from 'node:fs';
import type { ComposeProject, ComposeService } from '@rehearsal/compose';
import type { PlainObject } from '@rehearsal/support';

/** Where databases and brokers keep their state. */
const DATA_FOLDER = /^\/(var\/(lib|opt|log)|bitnami)(\/|$)|\/(data|pgdata|db|configdb|storage|logs?)\/?$/;
const SCRIPTS = /initdb/;

export function ownVolume(name: string): string {
  return `rehearsal-${name}`;
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * A named volume becomes the run's own. What belongs to the user, a bound folder or an external volume, is never
 * writable for a server, which tests fill and `reset` wipes: it gets an empty volume where it keeps its data.
 */
export function mountsOf(service: ComposeService, project: ComposeProject, isServer: boolean): PlainObject[] {
  return ((service.raw.volumes ?? []) as PlainObject[]).map((written, index) => {
    const { type = 'volume', source, target = '', readOnly } = service.volumes[index] ?? {};
    const mount = { ...written, type };
    if (source === undefined) return mount;
    if (type === 'volume' && !project.volumes.get(source)?.external)
      return { ...mount, source: ownVolume(source) };
    if (!isServer || readOnly || (type !== 'bind' && type !== 'volume')) return mount;
    const holdsData =
      DATA_FOLDER.test(target) && !SCRIPTS.test(target) && !(type === 'bind' && isFile(source));
    return holdsData ? { type: 'volume', target } : { ...mount, read_only: true };
  });
}
