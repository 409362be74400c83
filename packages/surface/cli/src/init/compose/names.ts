import { TAKEN_NAMES } from '../cast-roles';

/** Hands out the names of a descriptor, each once. */
export class Names {
  readonly #taken: Set<string>;

  constructor(taken: readonly string[]) {
    this.#taken = new Set([...TAKEN_NAMES, ...taken]);
  }

  take(wanted: string): string {
    const base = wanted.replace(/[^\p{L}\p{N}_-]+/gu, '-').replace(/^__proto__$|^$/, 'service');
    let name = TAKEN_NAMES.includes(base) ? `${base}-service` : base;
    for (let number = 2; this.#taken.has(name); number++) name = `${base}-${number}`;
    this.#taken.add(name);
    return name;
  }
}
