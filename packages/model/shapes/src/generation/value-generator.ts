import { copyValue, joinPath, UsageError } from '@rehearsal/support';
import { fits, sameValue } from '../checking/fits';
import type { ArrayShape, Shape, UnionShape } from '../shape';
import { leastSize } from './least-size';
import { firstThatFits, NothingFits } from './nothing-fits';
import { generateObject } from './object-generator';
import { branchOrder, repeat } from './occurrences';
import type { Site, Style } from './style';

const LEAF_ATTEMPTS = 200;
const STRUCTURE_ATTEMPTS = 30;
const MOST_STEPS = 300_000;
const MOST_DEPTH = 200;
/** What is left of the room when a type turns up inside itself. */
const RECURSION_ROOM = 0.15;

/** Generates the values of one message. */
export class ValueGenerator {
  readonly #enclosing: Shape[] = [];
  readonly #ids = new Set<unknown>();
  #steps = 0;

  /** @param suppliesDefaults Whether to add the keys that decoding would supply anyway. */
  constructor(
    readonly style: Style,
    readonly suppliesDefaults = true,
  ) {}

  generate(shape: Shape, site: Site): unknown {
    if (shape.usual) return this.generate(shape.usual, site);
    if (this.#enclosing.length > MOST_DEPTH)
      throw new NothingFits(site.path, shape, 'it must contain itself');
    const isRecursive = shape.kind === 'object' && this.#enclosing.includes(shape);
    this.#enclosing.push(shape);
    try {
      return this.#search(shape, isRecursive ? { ...site, room: site.room * RECURSION_ROOM } : site);
    } finally {
      this.#enclosing.pop();
    }
  }

  #search(shape: Shape, site: Site): unknown {
    const isId = shape.kind === 'string' && shape.format === 'ID';
    const examples = isId ? [] : (shape.examples ?? []).filter((example) => fits(shape, example));
    // When an enclosing value was refused again and again, the examples may be the reason.
    if (examples.length > 0 && this.style.prefersExamples && site.attempt < 2) {
      return copyValue(site.attempt === 0 ? site.choices.pick(examples) : examples.at(-1));
    }
    // The bounds of a date are among its examples.
    if (examples.length > 0 && site.choices.chance(this.style.extreme))
      return copyValue(site.choices.pick(examples));
    if (shape.values) return this.#enumerated(shape, shape.values, site);
    // An object is entered once all the same, so that the error names the field at fault.
    const isFirstEntry =
      shape.kind === 'object' && this.#enclosing.indexOf(shape) === this.#enclosing.length - 1;
    if (leastSize(shape) === Infinity && !isFirstEntry) throw this.#endless(shape, site);

    const isLeaf = shape.kind !== 'object' && shape.kind !== 'array' && shape.kind !== 'union';
    for (let tried = 0; tried < (isLeaf ? LEAF_ATTEMPTS : STRUCTURE_ATTEMPTS); tried++) {
      this.#countStep(site);
      const choices = site.choices.at(tried);
      const candidate = this.#candidate(shape, { ...site, choices, attempt: site.attempt + tried });
      const value = shape.mend ? shape.mend(candidate) : candidate;
      const isValid = isLeaf ? fits(shape, value) : (shape.accepts?.(value) ?? true);
      if (!isValid || (isId && this.#ids.has(value))) continue;
      if (isId) this.#ids.add(value);
      return value;
    }
    if (examples.length > 0) return copyValue(examples[0]);
    throw new NothingFits(site.path, shape);
  }

  #countStep(site: Site): void {
    if (++this.#steps <= MOST_STEPS) return;
    throw new UsageError(
      `Cannot generate a valid value: gave up at ${site.path || 'the message'} after ${MOST_STEPS} candidates. ` +
        'The contract requires a huge message, or its constraints contradict each other. Give the value yourself.',
    );
  }

  #endless(shape: Shape, site: Site): NothingFits {
    const reason =
      shape.kind === 'union' && shape.options.length === 0
        ? 'the contract allows no value there, as with an abstract type that nothing extends'
        : 'its required content never ends, or includes something that can have no value';
    return new NothingFits(site.path, shape, reason);
  }

  #enumerated(shape: Shape, values: readonly unknown[], site: Site): unknown {
    const start = site.choices.integer(0, values.length - 1);
    const rotated = [...values.slice(start), ...values.slice(0, start)];
    const ordered =
      this.style.extreme > 0 ? rotated : rotated.sort((a, b) => Number(a === null) - Number(b === null));
    const index = ordered.findIndex((value) => fits(shape, value));
    if (index < 0)
      throw new NothingFits(site.path, shape, 'none of its listed values meets its other constraints');
    return copyValue(ordered[index]);
  }

  #candidate(shape: Shape, site: Site): unknown {
    switch (shape.kind) {
      case 'null':
        return null;
      case 'boolean':
        return site.choices.chance(0.5);
      case 'any':
        return this.style.string({ kind: 'string', format: 'NCName' }, site);
      case 'string':
        return this.style.string(shape, site);
      case 'number':
        return this.style.number(shape, site);
      case 'binary':
        return this.style.binary(shape, site);
      case 'array':
        return this.#array(shape, site);
      case 'object':
        return generateObject(this, shape, site);
      case 'union':
        return this.#option(shape, site);
    }
  }

  #option(shape: UnionShape, site: Site): unknown {
    const ordered = branchOrder(shape.options, leastSize, site);
    const nulls = ordered.filter((option) => option.kind === 'null');
    const others = ordered.filter((option) => option.kind !== 'null');
    // Without room, null must win over whatever could recur.
    const isTight = site.room < 1 && others.every((option) => leastSize(option) > 1);
    // After many refusals, null may be all that is left.
    const odds = site.attempt > 10 ? 0.5 : this.style.extreme;
    const takesNull = site.choices.chance(odds) || (isTight && this.#enclosing.length > 4);
    return firstThatFits(takesNull ? [...nulls, ...others] : [...others, ...nulls], (option) =>
      this.generate(option, { ...site, choices: site.choices.at(shape.options.indexOf(option)) }),
    );
  }

  #array(shape: ArrayShape, site: Site): unknown[] {
    const entries: unknown[] = [];
    const maxOccurs = shape.maxLength ?? Infinity;
    const wanted = site.room >= 1 && this.style.extreme === 0 ? (shape.prefix?.length ?? 0) : 0;
    const minOccurs = Math.max(shape.minLength ?? 0, Math.min(wanted, maxOccurs));
    repeat({ minOccurs, maxOccurs }, site, this.style, (entrySite) => {
      const path = joinPath(site.path, entries.length);
      for (let tried = 0; tried < LEAF_ATTEMPTS; tried++) {
        const attempt = site.attempt + tried + (entries.length > 0 && shape.unique ? 1 : 0);
        const at = { ...entrySite, path, attempt, choices: entrySite.choices.at(tried) };
        const entry = this.generate(shape.prefix?.[entries.length] ?? shape.items, at);
        if (!shape.unique || !entries.some((other) => sameValue(entry, other)))
          return void entries.push(entry);
      }
      throw new NothingFits(site.path, shape, 'there are too few different entries');
    });
    return entries;
  }
}
