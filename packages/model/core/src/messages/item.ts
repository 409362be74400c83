import { inspect, isDeepStrictEqual } from 'node:util';
import { copyValue, formatValue, getField, isPlainObject, suggest, UsageError } from '@rehearsal/support';
import { expandedName, parseXml, sameXml, untypedValue, writeXml, type XmlElement } from '@rehearsal/xml';
import { Redactor } from '../secrets/redactor';
import type { ITEM } from './any-item';
import { attributeNamed, deepText, jsonChildren, xmlChildren } from './item-children';

/** The message whose body an item is. */
interface ItemOwner extends Readonly<Record<'headers' | 'path' | 'query', object>> {
  readonly redactor: Redactor;
}

/** One payload, XML or JSON, or a part of one. `value` is the convenient view; the item itself loses nothing. */
export class Item<Value = unknown> {
  /** Only a type, by which it is an `AnyItem`. */
  declare readonly [ITEM]: unknown;
  readonly name: string;
  /** Empty for JSON, and for XML in no namespace. */
  readonly namespace: string;
  /** The plain data, typed by the schema. */
  readonly value: Value;
  #xml: XmlElement | string | undefined;
  #redactor: Redactor | undefined;
  #message: ItemOwner | undefined;

  private constructor(name: string, namespace: string, value: Value, xml?: XmlElement | string) {
    this.name = name;
    this.namespace = namespace;
    this.value = value;
    this.#xml = xml;
  }

  /** An item from XML text. With no schema to go by, every leaf of its `value` is a string. */
  static fromXml(xml: string): Item {
    const element = parseXml(xml);
    return Item.fromElement(element, untypedValue(element));
  }

  /** An item from plain data. */
  static fromValue<Value>(value: Value, name = 'body'): Item<Value> {
    return new Item(name, '', value);
  }

  /** @internal */
  static fromElement<Value>(element: XmlElement, value: Value): Item<Value> {
    return new Item(element.name, element.namespace, value, element);
  }

  /** @internal The XML is parsed only if someone looks past `value`. */
  static fromStored(name: string, namespace: string, value: unknown, xml: string | undefined): Item {
    return new Item(name, namespace, value, xml);
  }

  /** @internal Undefined for JSON. */
  get element(): XmlElement | undefined {
    if (typeof this.#xml === 'string') this.#xml = parseXml(this.#xml, Infinity);
    return this.#xml;
  }

  /** The first child called `name` or `{namespace}name`. Throws if there is none. */
  getChild(name: string): Item {
    const [child] = this.getChildren(name);
    if (child !== undefined) return child;
    const names = this.getChildren().map((known) => known.name);
    throw new UsageError(`${this.name} has no child "${name}". ${suggest(name, names)}`);
  }

  /** The children in document order: all, or those called `name`. A JSON array gives one child per entry. */
  getChildren(name?: string): Item[] {
    const { element, redactor } = this;
    const children = element
      ? xmlChildren(element, this.value).map(([child, value]) => Item.fromElement(child, value))
      : jsonChildren(this.name, this.value).map(([key, value]) => Item.fromValue(value, key));
    return children
      .filter(
        (child) => name === undefined || child.name === name || `{${child.namespace}}${child.name}` === name,
      )
      .map((child) => child.printedThrough(redactor));
  }

  /** The exact text: untrimmed, with entities resolved. For a JSON object or array, its JSON. */
  getContent(): string {
    if (this.element) return deepText(this.element);
    if (Buffer.isBuffer(this.value)) return this.value.toString('base64');
    return typeof this.value === 'object' ? JSON.stringify(this.value) : String(this.value);
  }

  /** The text of the attribute called `name`, `prefix:name` or `{namespace}name`. */
  getAttribute(name: string): string | undefined {
    if (this.element) return attributeNamed(this.element, name);
    const value = isPlainObject(this.value) ? getField(this.value, `@${name}`) : undefined;
    return value === undefined ? undefined : Item.fromValue(value).getContent();
  }

  /** Whether both say the same. Namespaces count; prefixes and indentation do not. */
  equals(other: Item): boolean {
    if (this.element && other.element) return sameXml(this.element, other.element);
    return expandedName(this) === expandedName(other) && isDeepStrictEqual(this.value, other.value);
  }

  /** The item as XML text, secrets and all. */
  toXml(): string {
    if (this.element) return writeXml(this.element);
    throw new UsageError(`${this.name} is not XML; use its value.`);
  }

  /** @internal */
  printedThrough(redactor: Redactor | undefined): this {
    this.#redactor = redactor;
    return this;
  }

  /** @internal The same item, with a value that its taker may change. */
  copy(): Item<Value> {
    const copy = new Item(this.name, this.namespace, copyValue(this.value), this.#xml);
    copy.#message = this.#message;
    return copy.printedThrough(this.#redactor);
  }

  /** @internal The message whose whole body it is. */
  get message(): ItemOwner | undefined {
    return this.#message;
  }

  /** @internal */
  bodyOf(message: ItemOwner): this {
    this.#message = message;
    return this.printedThrough(message.redactor.below('body'));
  }

  /** @internal For printing what lies inside it. */
  get redactor(): Redactor {
    this.#redactor ??= Redactor.of({ [this.name]: this.value });
    return this.#redactor.below(this.name);
  }

  /** What a runner prints and snapshots: `{ name: value }`, with secrets redacted. */
  get toJSON(): () => Record<string, unknown> {
    // A getter, since jest's diffs print a copy, which keeps what getters gave and loses private fields.
    return () => ({ [this.name]: this.#printable() });
  }

  /** @internal Of an object with no tag, vitest prints a copy. `toJSON` fails on that, so it would show `value` with its secrets. */
  get [Symbol.toStringTag](): string {
    return 'Item';
  }

  toString(): string {
    return `${this.name} ${formatValue(this.#printable())}`;
  }

  /** @internal */
  [inspect.custom](): string {
    return `Item ${this.name} ${inspect(this.#printable(), { depth: 8 })}`;
  }

  #printable(): unknown {
    return this.redactor.value(this.value);
  }
}
