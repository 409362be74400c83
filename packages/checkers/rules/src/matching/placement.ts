import type { BoundValue } from '../compiling/bound-value';

/** Some position that the trace has not reached yet. `end` is there too, as it is after every message. */
export const LATER = Infinity;

/** Where the points stand, by number, and what the variables hold. A search changes it in place. */
export interface Placement {
  readonly positions: (number | undefined)[];
  readonly values: Map<string, BoundValue>;
}

export function emptyPlacement(): Placement {
  return { positions: [0, LATER], values: new Map() };
}

export function copyPlacement({ positions, values }: Placement): Placement {
  return { positions: [...positions], values: new Map(values) };
}
