import type { Binding, Values } from '../compiling/bound-value';

/** A position at which a label may hold, with the values that it binds there. */
export interface Occurrence {
  readonly position: number;
  readonly binding: Binding;
}

interface Grouping {
  readonly variables: readonly string[];
  readonly byValue: Map<string, Occurrence[]>;
  size: number;
}

const NONE: readonly Occurrence[] = [];

/** How many of the whole numbers from 0 below `length` pass a test that only the first few do. */
export function countWhile(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function countBefore(list: readonly Occurrence[], position: number): number {
  return countWhile(list.length, (index) => (list[index] as Occurrence).position < position);
}

function joinKeys(variables: readonly string[], keyOf: (variable: string) => string | undefined): string {
  return variables.length === 1 ? String(keyOf(variables[0] as string)) : variables.map(keyOf).join();
}

function keyIn({ variables }: Grouping, { binding }: Occurrence): string {
  return joinKeys(variables, (name) => binding.find(({ variable }) => variable === name)?.key);
}

/** Where one label occurs, in order, and grouped by the values of whichever variables a search knows. */
export class Occurrences {
  readonly all: Occurrence[] = [];
  /** How many positions have been read. */
  read = 0;
  readonly #groupings = new Map<string, Grouping>();

  /** Those that agree with `values` on `variables`. */
  agreeing(variables: readonly string[], values: Values): readonly Occurrence[] {
    if (variables.length === 0) return this.all;
    return this.#groupedBy(variables).get(joinKeys(variables, (name) => values.get(name)?.key)) ?? NONE;
  }

  /** Forgets the positions after `length`, so that they are read again. */
  rewind(length: number): void {
    this.read = Math.min(this.read, length);
    const kept = countBefore(this.all, length + 1);
    for (const grouping of this.#groupings.values()) {
      for (; grouping.size > kept; grouping.size--)
        grouping.byValue.get(keyIn(grouping, this.all[grouping.size - 1] as Occurrence))?.pop();
    }
    this.all.length = kept;
  }

  #groupedBy(variables: readonly string[]): Grouping['byValue'] {
    const signature = joinKeys(variables, String);
    let grouping = this.#groupings.get(signature);
    if (grouping === undefined) {
      grouping = { variables, byValue: new Map(), size: 0 };
      this.#groupings.set(signature, grouping);
    }
    for (; grouping.size < this.all.length; grouping.size++) {
      const occurrence = this.all[grouping.size] as Occurrence;
      const key = keyIn(grouping, occurrence);
      const group = grouping.byValue.get(key);
      if (group) group.push(occurrence);
      else grouping.byValue.set(key, [occurrence]);
    }
    return grouping.byValue;
  }
}
