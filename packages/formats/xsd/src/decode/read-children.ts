import { getField, setField, suggest, type PlainObject } from '@rehearsal/support';
import { expandedName, textOf, untypedValue, type XmlElement } from '@rehearsal/xml';
import { arrange } from '../content/arrange';
import type { State } from '../content/automaton';
import type { Slot } from '../content/content-model';
import { explainCounts } from '../content/explain-counts';
import { TEXT_KEY, type Layout } from '../content/layout';
import { NOT_DECLARED, wildcardElement } from '../content/wildcard-element';
import type { ElementDeclaration, Wildcard } from '../schema/components';
import { readElement } from './read-element';
import { addUntyped } from './read-untyped';
import { describeNamespace, type Reader } from './reader';

const NOT_BLANK = /[^ \t\n\r]/;

/** Reads the child elements of one element into its plain value, and follows them through the content model. */
class ChildReader {
  readonly #counts: number[];
  #state: State;
  /** The first child that the model had no place for. */
  #misplaced: Slot | undefined;

  constructor(
    readonly layout: Layout,
    readonly value: PlainObject,
    readonly reader: Reader,
  ) {
    // V8 inlines this, but not fill().
    this.#counts = layout.content.slots.map(() => 0);
    this.#state = layout.start;
  }

  read(child: XmlElement): void {
    const { content } = this.layout;
    let slot = content.find(child);
    if (slot === undefined || this.#state.step(slot) === null) {
      const open = content.wildcardFor(child.namespace);
      if (open && (slot === undefined || this.#state.step(open.slot) !== null)) {
        this.#follow(open.slot);
        return slot?.element
          ? this.#readNamesake(slot, slot.element, child)
          : this.#readWildcard(open.wildcard, open.slot, child);
      }
    }
    slot ??= this.#inOtherNamespace(child);
    if (slot?.element === undefined) return this.#readUnknown(child);
    this.#store(slot, slot.element, child, this.#follow(slot) === 0);
  }

  finish(): void {
    const { layout, value, reader } = this;
    for (const { key } of layout.repeated) if (!Object.hasOwn(value, key)) setField(value, key, []);
    if (this.#misplaced === undefined && this.#state.isFinal) return;

    const { content, start } = layout;
    if (arrange(content, start, this.#counts) === undefined) {
      for (const { path, message } of explainCounts(content, this.#counts)) reader.report(message, path);
    } else if (!reader.encoded) {
      // SOAP encoding finds accessors by name, in any order.
      reader.reportMendable(`the elements are out of order: ${this.#describeDisorder()}`, '');
    }
  }

  #describeDisorder(): string {
    const expected = this.layout.content.slots.filter((slot) => this.#state.step(slot)).map(({ key }) => key);
    const wanted = [...expected.slice(0, 8), ...(this.#state.isFinal ? ['the end'] : [])].join(' or ');
    const order = arrange(this.layout.content, this.layout.start, this.#counts)?.map(({ key }) => key) ?? [];
    const valid = order.length <= 12 ? ` A valid order is ${order.join(', ')}.` : '';
    return `expected ${wanted}, but got ${this.#misplaced?.key ?? 'the end'}.${valid}`;
  }

  /** Gives how often the slot has occurred before. */
  #follow(slot: Slot): number {
    if (this.#misplaced === undefined) {
      const next = this.#state.step(slot);
      if (next === null) this.#misplaced = slot;
      else this.#state = next;
    }
    const earlier = this.#counts[slot.index] ?? 0;
    this.#counts[slot.index] = earlier + 1;
    return earlier;
  }

  #store({ key, most }: Slot, declaration: ElementDeclaration, child: XmlElement, isFirst: boolean): void {
    const { value, reader } = this;
    const since = reader.violations.length;
    const read = readElement(declaration, child, reader);
    if (most > 1) return reader.nest(since, key, this.#append(key, read));
    if (isFirst) setField(value, key, read);
    reader.nest(since, key);
  }

  #append(key: string, entry: unknown): number {
    const entries = getField(this.value, key);
    if (Array.isArray(entries)) return entries.push(entry) - 1;
    setField(this.value, key, [entry]);
    return 0;
  }

  /** A declared element where only a wildcard admits it: valid whatever it holds, but users look for it by its name. */
  #readNamesake(slot: Slot, declaration: ElementDeclaration, child: XmlElement): void {
    const { violations, mendable } = this.reader;
    const since = violations.length;
    this.#store(slot, declaration, child, !Object.hasOwn(this.value, slot.key));
    violations.length = since;
    this.reader.mendable = mendable;
    this.reader.isLossy = true;
  }

  #readWildcard(wildcard: Wildcard, slot: Slot, child: XmlElement): void {
    const { value, reader } = this;
    const key = this.#spareKey(child);
    const since = reader.violations.length;
    const declaration = wildcardElement(wildcard, child, reader.model);
    if (declaration === undefined) reader.report(NOT_DECLARED);
    const isRead = declaration && (wildcard.process !== 'skip' || reader.encoded);
    const read = isRead ? readElement(declaration, child, reader) : untypedValue(child);
    reader.isLossy = true;
    if (slot.most > 1) return reader.nest(since, key, this.#append(key, read));
    if (!Object.hasOwn(value, key)) setField(value, key, read);
    reader.nest(since, key);
  }

  #spareKey(child: XmlElement): string {
    const key = expandedName(child);
    return this.layout.content.byKey.has(key) ? `{}${key}` : key;
  }

  #inOtherNamespace(child: XmlElement): Slot | undefined {
    const slot = this.layout.content.byKey.get(child.name);
    if (slot?.element && !this.reader.encoded) {
      const message = `is in ${describeNamespace(child.namespace)}, but belongs in ${describeNamespace(slot.element.namespace)}`;
      this.reader.reportMendable(message, slot.key);
    }
    return slot;
  }

  #readUnknown(child: XmlElement): void {
    const known = [...this.layout.content.byKey.keys()];
    this.reader.report(
      `is not a field here.${known.length > 0 ? ` ${suggest(child.name, known)}` : ''}`,
      child.name,
    );
    addUntyped(this.value, child.name, untypedValue(child));
  }
}

export function readChildren(layout: Layout, element: XmlElement, value: PlainObject, reader: Reader): void {
  const children = new ChildReader(layout, value, reader);
  let hasText = false;
  for (const child of element.children) {
    if (typeof child !== 'string') children.read(child);
    else hasText ||= NOT_BLANK.test(child);
  }
  children.finish();
  if (!hasText) return;
  value[TEXT_KEY] = textOf(element);
  if (layout.type.mixed) reader.isLossy = true;
  else reader.report('has text, where only elements are allowed');
}
