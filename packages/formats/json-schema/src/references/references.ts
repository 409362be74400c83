import { getField, isPlainObject, suggest, type PlainObject } from '@rehearsal/support';
import { memo } from '../memo';
import { DynamicScopes, NO_ANCHORS, withAnchorsOf, type Anchors } from './dynamic-scope';
import { pointerSteps, pointerTo } from './json-pointer';
import type { SchemaSource } from './schema-source';

export type Steps = readonly (string | number)[];

/** A `$ref`, or an entry of a discriminator's mapping: `holder[key]` is its text. */
export interface Reference {
  readonly holder: PlainObject;
  readonly key: string;
  readonly text: string;
  /** Where the holder is in its document. */
  readonly steps: Steps;
  /** The nearest schema around it that has an `$id`. */
  readonly scope: PlainObject | undefined;
  /** The `$dynamicAnchor`s of the schemas around it. */
  readonly anchors: Anchors;
}

/** For a document that has more in it than schemas. */
export interface Surroundings {
  /** More keys under which the keys are the author's own names. */
  readonly nameMaps: ReadonlySet<string>;
  /** Whether data lies under `key` of the node at `steps`. */
  isData(key: string, steps: Steps): boolean;
  /** Whether a whole map of names may be a reference, and a pointer may pass through one. */
  readonly refersAnywhere?: boolean;
  /** The names of files that are in another language, and so are read but not parsed. */
  readonly foreignFiles?: RegExp;
}

/** Under these, keys are the author's own names and not keywords. */
const NAME_MAPS = new Set(['properties', 'patternProperties', 'dependentSchemas', 'definitions', '$defs']);
/** Under these lies data, in which `$ref` is a field like any other. */
const DATA = new Set(['example', 'default', 'enum', 'const', 'description']);

/** What one parsed document holds that references start from or lead to. */
export class ReferenceIndex {
  readonly references: Reference[] = [];
  /** By `$id`, or by `#` and the anchor. */
  readonly identified = new Map<string, PlainObject>();
  /** Each schema with an `$id` has anchors of its own. */
  readonly #anchored = new Map<unknown, Map<string, PlainObject>>();
  readonly #seen = new Set<unknown>();

  constructor(
    readonly root: unknown,
    private readonly surroundings?: Surroundings,
  ) {}

  /** Notes the references in a part of the document, unless they are known already. */
  scan(
    node: unknown,
    steps: (string | number)[],
    scope?: PlainObject,
    holdsNames = false,
    outer = NO_ANCHORS,
  ): void {
    if (typeof node !== 'object' || node === null || this.#seen.has(node)) return;
    this.#seen.add(node);
    const isReference =
      this.surroundings?.refersAnywhere === true && typeof getField(node, '$ref') === 'string';
    const hasKeywords = isPlainObject(node) && (!holdsNames || isReference);
    const anchors = hasKeywords ? withAnchorsOf(node, outer) : outer;
    const inner = hasKeywords ? this.#note(node, steps, scope, anchors) : scope;
    for (const [key, child] of Object.entries(node) as [string, unknown][]) {
      const isData =
        DATA.has(key) ||
        key.startsWith('x-') ||
        this.surroundings?.isData(key, steps) === true ||
        (key === 'examples' && Array.isArray(child));
      if (typeof child !== 'object' || (isData && !holdsNames)) continue;
      steps.push(Array.isArray(node) ? Number(key) : key);
      const isNameMap = NAME_MAPS.has(key) || this.surroundings?.nameMaps.has(key) === true;
      this.scan(child, steps, inner, !holdsNames && isNameMap, anchors);
      steps.pop();
    }
  }

  /** What a fragment points to, or else a sentence on why it points to nothing. */
  find(fragment: string, start = this.root): { node: unknown } | { problem: string } {
    if (fragment !== '' && !fragment.startsWith('/')) {
      const node = this.#anchored.get(start)?.get(fragment) ?? this.identified.get(`#${fragment}`);
      return node ? { node } : { problem: `there is no anchor "${fragment}". A pointer starts with "#/".` };
    }
    const steps = pointerSteps(fragment);
    let node = start;
    for (const [index, step] of steps.entries()) {
      const next = getField(node, step);
      if (next === undefined) {
        const names = typeof node === 'object' && node !== null ? Object.keys(node) : [];
        return { problem: `${pointerTo(steps.slice(0, index))} has no "${step}". ${suggest(step, names)}` };
      }
      node = next;
    }
    this.scan(node, steps);
    return { node };
  }

  #note(
    node: PlainObject,
    steps: Steps,
    outer: PlainObject | undefined,
    anchors: Anchors,
  ): PlainObject | undefined {
    const scope = typeof node.$id === 'string' && !node.$id.startsWith('#') ? node : outer;
    const add = (holder: PlainObject, key: string, at: Steps): void => {
      const text = holder[key];
      if (typeof text === 'string')
        this.references.push({ holder, key, text, steps: [...at], scope, anchors });
    };
    add(node, '$ref', steps);
    add(node, '$dynamicRef', steps);
    const mapping = getField(node.discriminator, 'mapping');
    if (isPlainObject(mapping)) {
      for (const key of Object.keys(mapping)) add(mapping, key, [...steps, 'discriminator', 'mapping']);
    }
    if (typeof node.$id === 'string') this.identified.set(node.$id, node);
    const anchor = node.$anchor ?? node.$dynamicAnchor;
    if (typeof anchor !== 'string') return scope;
    this.identified.set(`#${anchor}`, node);
    memo(this.#anchored, scope ?? this.root, () => new Map<string, PlainObject>()).set(anchor, node);
    return scope;
  }
}

/** A reference's document and fragment. */
export function splitReference(text: string): [document: string, fragment: string] {
  const hash = text.indexOf('#');
  return hash < 0 ? [text, ''] : [text.slice(0, hash), text.slice(hash + 1)];
}

/** Where every reference leads. */
export class References implements SchemaSource {
  readonly names = new Map<unknown, string>();
  readonly #targets = new Map<PlainObject, Map<string, unknown>>();
  readonly #anchors = new Map<PlainObject, Anchors>();
  readonly #scopes = new DynamicScopes((node) => this.#targets.get(node)?.values() ?? []);

  constructor(readonly ignoresRefSiblings: boolean) {}

  link({ holder, key, anchors }: Reference, target: unknown, name: string | undefined): void {
    if (anchors.size > 0) this.#anchors.set(holder, anchors);
    memo(this.#targets, holder, () => new Map<string, unknown>()).set(key, target);
    if (name !== undefined && isPlainObject(target) && !this.names.has(target)) this.names.set(target, name);
  }

  targetOf(node: PlainObject): unknown {
    return this.#follow(node, '$ref') ?? this.#follow(node, '$dynamicRef');
  }

  mappedBy(mapping: PlainObject, value: string): unknown {
    return this.#follow(mapping, value);
  }

  /** Whether following references from `node` only ever leads to more references. */
  goesInCircles(node: unknown): boolean {
    const seen = new Set<unknown>();
    for (let next = node; isPlainObject(next); next = this.targetOf(next)) {
      if (seen.has(next)) return true;
      seen.add(next);
    }
    return false;
  }

  /** An object that is not a schema, with what stands beside its `$ref` laid over it. */
  follow(node: unknown): PlainObject {
    if (!isPlainObject(node)) return {};
    const target = this.targetOf(node);
    return target === undefined ? node : { ...this.follow(target), ...node };
  }

  #follow(holder: PlainObject, key: string): unknown {
    const { node, anchors: outer } = this.#scopes.originOf(holder);
    const target = this.#targets.get(node)?.get(key);
    const own = this.#anchors.get(node);
    const anchors = own ? new Map([...own, ...outer]) : outer;
    const name = key === '$dynamicRef' ? splitReference(String(node[key]))[1] : undefined;
    const isDynamic = name !== undefined && getField(target, '$dynamicAnchor') === name;
    return this.#scopes.reach((isDynamic && anchors.get(name)) || target, anchors);
  }
}
