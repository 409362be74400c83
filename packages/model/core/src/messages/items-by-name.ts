import type { Redactor } from '../secrets/redactor';
import type { Item } from './item';

/** The second of a name is `name[1]`. */
export function itemsByName(items: readonly Item[], redactor: Redactor): Record<string, Item> {
  const counts = new Map<string, number>();
  return Object.fromEntries(
    items.map((item) => {
      const earlier = counts.get(item.name) ?? 0;
      counts.set(item.name, earlier + 1);
      return [earlier === 0 ? item.name : `${item.name}[${earlier}]`, item.printedThrough(redactor)];
    }),
  );
}
