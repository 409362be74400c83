import type { Container } from './container';
import { dialsOf, type Dial } from './dials';

export interface Link extends Dial {
  readonly from: Container;
  /** Undefined for a host that is not in the Compose files. */
  readonly to: Container | undefined;
}

/** Who names whom, and under which names each container can be reached. */
export class Links {
  readonly all: readonly Link[];
  readonly #to: Map<Container | undefined, Link[]>;
  readonly #from: Map<Container | undefined, Link[]>;
  readonly #linkAliases = new Map<string, string[]>();

  constructor(containers: readonly Container[]) {
    for (const { service, alias } of containers.flatMap((container) => container.service.links))
      append(this.#linkAliases, service, alias);
    const owners = new Map<string, Container[]>();
    for (const container of containers) append(owners, container.name.toLowerCase(), container);
    for (const container of containers) {
      const { containerName, hostname } = container.service;
      for (const host of [...this.aliasesOf(container), containerName, hostname])
        if (host) append(owners, host.toLowerCase(), container);
    }
    this.all = containers.flatMap((from) =>
      dialsOf(from).map((dial) => {
        const named = owners.get(dial.host) ?? [];
        const near = named.find(({ service }) =>
          [...service.networks.keys()].some((name) => from.service.networks.has(name)),
        );
        return { ...dial, from, to: near ?? named[0] };
      }),
    );
    this.#to = new Map();
    this.#from = new Map();
    for (const link of this.all) {
      append(this.#to, link.to, link);
      append(this.#from, link.from, link);
    }
  }

  /** The names that it was given only to be dialled by. */
  aliasesOf({ name, service }: Container): string[] {
    return [
      ...[...service.networks.values()].flatMap(({ aliases }) => aliases),
      ...(this.#linkAliases.get(name) ?? []),
    ];
  }

  /** From the others. */
  to(container: Container): Link[] {
    return (this.#to.get(container) ?? []).filter(({ from }) => from !== container);
  }

  from(container: Container): readonly Link[] {
    return this.#from.get(container) ?? [];
  }
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
