import { getField, isPlainObject } from './plain-object';

/** `items[2].price` as `['items', '2', 'price']`. */
export function splitPath(path: string): string[] {
  return path.split(/[.[\]]/).filter((step) => step !== '');
}

export function joinPath(path: string, step: string | number): string {
  if (typeof step === 'number') return `${path}[${step}]`;
  return path === '' ? step : `${path}.${step}`;
}

export function valueAt(root: unknown, path: string): unknown {
  return splitPath(path).reduce(getField, root);
}

function replaceSteps(root: unknown, [step, ...rest]: readonly string[], replacement: unknown): unknown {
  if (step === undefined) return replacement;
  const inner = replaceSteps(getField(root, step), rest, replacement);
  if (Array.isArray(root)) return Object.assign([...(root as unknown[])], { [step]: inner });
  return { ...(isPlainObject(root) ? root : {}), [step]: inner };
}

/** A copy of `root` with `replacement` at `path`. */
export function withValueAt(root: unknown, path: string, replacement: unknown): unknown {
  return replaceSteps(root, splitPath(path), replacement);
}
