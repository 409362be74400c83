import { existsSync, statSync } from 'node:fs';
import type { ComposeProject, ComposeService, ComposeVolume } from '@rehearsal/compose';
import { isPlainObject, type PlainObject } from '@rehearsal/support';

/** Where databases and brokers keep their state. */
const DATA_FOLDER = /^\/(var\/(lib|opt|log)|bitnami)(\/|$)|\/(data|pgdata|db|configdb|storage|logs?)\/?$/;
const SCRIPTS = /initdb/;

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * Only the short form has every program relabel a bound path for SELinux, and make a folder that is missing. The label
 * is always the shared one, since a private one would lock the user's own containers and parallel runs out.
 */
export function portable(mount: PlainObject): PlainObject | string {
  const { type, source, target, read_only: isReadOnly, bind } = mount;
  if (type !== 'bind' || !isPlainObject(bind) || typeof source !== 'string') return mount;
  const { selinux, create_host_path: mayCreate, ...others } = bind;
  const needsShortForm = selinux !== undefined || (mayCreate === true && !existsSync(source));
  if (!needsShortForm || `${source.slice(2)}${String(target)}`.includes(':'))
    return { ...mount, bind: Object.keys(others).length > 0 ? others : undefined };
  const modes = [isReadOnly ? 'ro' : 'rw', selinux && 'z', others.propagation].filter(Boolean);
  return `${source}:${String(target)}:${modes.join(',')}`;
}

/**
 * A named volume becomes the run's own. What belongs to the user, a bound folder or an external volume, is never
 * writable for a server, which tests fill and `reset` wipes. Where it keeps its data, an empty volume stands in.
 */
export class Mounts {
  /** The run's own volumes, by the names and paths whose places they take. */
  readonly #own = new Map<string, string>();

  constructor(project: ComposeProject | undefined, servers: readonly ComposeService[]) {
    for (const [name, { external }] of project?.volumes ?? [])
      if (!external) this.#own.set(name, `rehearsal-${name}`);
    for (const volume of servers.flatMap(({ volumes }) => volumes)) {
      const { source, target, type } = volume;
      if (source === undefined || !this.#isUsersAndWritable(volume) || (type === 'bind' && isFile(source)))
        continue;
      if (DATA_FOLDER.test(target) && !SCRIPTS.test(target))
        this.#own.set(source, `rehearsal_${this.#own.size}`);
    }
  }

  get ownVolumes(): string[] {
    return [...this.#own.values()];
  }

  of({ volumes, raw }: ComposeService, isServer: boolean): PlainObject[] {
    return volumes.map((volume, index) => {
      const { type, source = '', target, readOnly } = volume;
      const written = { ...(raw.volumes as PlainObject[])[index], type };
      const own = this.#own.get(source);
      if (own !== undefined && type === 'bind')
        return { type: 'volume', source: own, target, read_only: readOnly };
      if (own !== undefined && type === 'volume') return { ...written, source: own };
      return isServer && this.#isUsersAndWritable(volume) ? { ...written, read_only: true } : written;
    });
  }

  #isUsersAndWritable({ type, source, readOnly }: ComposeVolume): boolean {
    return (
      (type === 'bind' || type === 'volume') && source !== undefined && !this.#own.has(source) && !readOnly
    );
  }
}
