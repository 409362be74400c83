import { formatValue, getField, splitPath, UsageError } from '@rehearsal/support';

/** Every value at `path`. A name that meets a list is looked up in each of its items. */
export function valuesAt(root: unknown, path: string): unknown[] {
  const follow = (value: unknown, step: string): unknown[] =>
    Array.isArray(value) && !/^\d+$/.test(step)
      ? value.flatMap((item) => follow(item, step))
      : [getField(value, step)];
  const found = splitPath(path).reduce<unknown[]>(
    (values, step) => values.flatMap((value) => follow(value, step)),
    [root],
  );
  return found.filter((value) => value !== undefined);
}

export function checkPaths(option: string, given: string | readonly string[]): string[] {
  const paths = [given].flat();
  if (paths.every((path) => typeof path === 'string')) return paths;
  throw new UsageError(
    `${option} takes the paths of fields, such as "order.total", not ${formatValue(given, 80)}.`,
  );
}

/** Says whether the field with these names above it, and its own last, is meant. */
export type FieldTest = (names: readonly string[]) => boolean;

/** A path means every field whose own path ends with it; positions in lists do not count. */
export function fieldTest(option: string, given: string | readonly string[] = []): FieldTest {
  const endings = checkPaths(option, given).map((path) =>
    splitPath(path).filter((step) => !/^\d+$/.test(step)),
  );
  return (names) =>
    endings.some(
      (ending) =>
        ending.length > 0 && ending.every((name, index) => names.at(index - ending.length) === name),
    );
}
