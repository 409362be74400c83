import {
  placeIn,
  pointerSteps,
  pointerTo,
  splitReference,
  textIn,
  type LinkedDocuments,
  type References,
  type Steps,
} from '@rehearsal/json-schema';
import { ContractError, formatValue, getField, isPlainObject, type PlainObject } from '@rehearsal/support';

function stepsTo(wanted: unknown, node: unknown, seen: Set<unknown>): Steps | undefined {
  if (node === wanted) return [];
  if (typeof node !== 'object' || node === null || seen.has(node)) return undefined;
  seen.add(node);
  for (const [key, child] of Object.entries(node)) {
    const rest = stepsTo(wanted, child, seen);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** Reads the parts of linked documents past their references, and says where one is if it is wrong. */
export class Nodes {
  readonly #sources = new WeakMap<object, readonly object[]>();

  constructor(
    private readonly documents: LinkedDocuments,
    private readonly references: References,
  ) {}

  /** AsyncAPI ignores what stands beside a `$ref`. */
  resolve(node: unknown): unknown {
    const target = isPlainObject(node) ? this.references.targetOf(node) : undefined;
    return target === undefined ? node : this.resolve(target);
  }

  /** YAML makes `null` of a key with nothing after it, which counts as absent. */
  field(holder: object, key: string): unknown {
    const node = this.resolve(getField(holder, key)) ?? undefined;
    if (!isPlainObject(node) || typeof node.$ref !== 'string') return node;
    throw this.fault(node, ['$ref'], `leads to "${node.$ref}", which is empty.`);
  }

  /** Empty if it is absent. */
  object(holder: object, key: string): PlainObject {
    const node = this.field(holder, key) ?? {};
    if (isPlainObject(node)) return node;
    throw this.#mismatch(holder, key, 'a mapping');
  }

  /** The entries of a mapping whose keys are the author's names. */
  named(holder: object, key: string): [name: string, node: PlainObject][] {
    const map = this.object(holder, key);
    return Object.keys(map).map((name) => [name, this.object(map, name)]);
  }

  list(holder: object, key: string): readonly unknown[] {
    const node = this.field(holder, key) ?? [];
    if (Array.isArray(node)) return node;
    throw this.#mismatch(holder, key, 'a list');
  }

  objects(holder: object, key: string): PlainObject[] {
    const list = this.list(holder, key);
    return list.map((_, index) => this.object(list, String(index)));
  }

  text(holder: object, key: string): string | undefined {
    const node = this.field(holder, key);
    if (node === undefined || typeof node === 'string') return node;
    if (typeof node === 'object') throw this.#mismatch(holder, key, 'text');
    // Unquoted, 1.10 or 007 is a number, which is written in another way.
    const found = this.#locate(holder, [key]);
    return found?.document.textOf(found.steps) ?? textIn(node) ?? JSON.stringify(node);
  }

  texts(holder: object, key: string): string[] {
    const list = this.list(holder, key);
    return list.flatMap((_, index) => this.text(list, String(index)) ?? []);
  }

  choice<Value>(holder: object, key: string, allowed: readonly Value[]): Value | undefined {
    const node = this.field(holder, key) as Value | undefined;
    if (node === undefined || allowed.includes(node)) return node;
    throw this.#mismatch(holder, key, allowed.map((value) => JSON.stringify(value)).join(' or '));
  }

  /** The last step of its `$ref`, if it is one. */
  referredName(holder: object, key: string): string | undefined {
    const reference = textIn(getField(getField(holder, key), '$ref')) ?? '';
    return pointerSteps(splitReference(reference)[1]).at(-1);
  }

  /** Notes what a merged node was made of, the strongest first, so that its parts still have their places. */
  madeOf(merged: object, sources: readonly object[]): void {
    this.#sources.set(merged, sources);
  }

  /** An error about what lies at `steps` below `holder`. `predicate` ends a sentence that starts with its pointer. */
  fault(holder: object, steps: Steps, predicate: string): ContractError {
    const { document, steps: all } = this.#locate(holder, steps) ?? { document: this.documents.entry, steps };
    return new ContractError(`${pointerTo(all)} ${predicate}`, placeIn(document, all));
  }

  #mismatch(holder: object, key: string, wanted: string): ContractError {
    return this.fault(holder, [key], `must be ${wanted}, not ${formatValue(this.field(holder, key), 60)}.`);
  }

  #locate(holder: object, steps: Steps): { document: LinkedDocuments['entry']; steps: Steps } | undefined {
    const [step, ...rest] = steps;
    const sources = this.#sources.get(holder);
    if (sources) {
      const child = getField(holder, String(step));
      if (typeof child === 'object' && child !== null && rest.length > 0) return this.#locate(child, rest);
      const source = sources.find((one) => getField(one, String(step)) !== undefined) ?? sources[0];
      return source && this.#locate(source, steps);
    }
    for (const document of this.documents.all) {
      const found = stepsTo(holder, document.value, new Set());
      if (found) return { document, steps: [...found, ...steps] };
    }
    return undefined;
  }
}
