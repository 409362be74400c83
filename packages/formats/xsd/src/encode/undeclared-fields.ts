import { Item } from '@rehearsal/core';
import { nearName, suggest, type PlainObject } from '@rehearsal/support';
import type { QualifiedName } from '@rehearsal/xml';
import { layoutOf, TYPE_KEY, type Layout } from '../content/layout';
import { NOT_DECLARED, UNDECLARED, wildcardElement } from '../content/wildcard-element';
import { describeNamespace } from '../decode/reader';
import { ANY_SIMPLE_TYPE } from '../schema/built-in-types';
import type { ElementDeclaration, Wildcard } from '../schema/components';
import { readAttribute } from '../schema/read-attributes';
import { writeOccurrences, type ChildWriter } from './child-writer';
import { writeElement } from './write-element';
import { nameOfKey, undeclared } from './write-untyped';
import { Writer } from './writer';

/** The element whose fields are being written. */
interface Parent {
  readonly declaration: ElementDeclaration;
  readonly layout: Layout;
  readonly fields: PlainObject;
}

function keysOf(layout: Layout): string[] {
  return [...layout.content.byKey.keys(), ...layout.attributesByKey.keys()];
}

function unknownField(
  { declaration, layout }: Parent,
  key: string,
  { model: { hierarchy } }: Writer,
): string {
  const owner = hierarchy
    .alternatives(declaration)
    .find((type) => type.kind === 'complex' && layoutOf(type).content.byKey.has(key));
  if (owner)
    return `is a field of the derived type ${owner.name?.name}. Add '${TYPE_KEY}': '${hierarchy.labelOf(owner)}'.`;
  const keys = keysOf(layout);
  return `is not a field here.${keys.length > 0 ? ` ${suggest(key, keys)}` : ''}`;
}

function writeForWildcard(
  wildcard: Wildcard | undefined,
  name: QualifiedName,
  value: unknown,
  writer: Writer,
): string {
  const declaration = wildcard ? wildcardElement(wildcard, name, writer.model) : UNDECLARED;
  if (wildcard === undefined)
    writer.report(`is in ${describeNamespace(name.namespace)}, which the wildcard here does not admit`);
  if (declaration === undefined) writer.report(NOT_DECLARED);
  return writeElement(
    declaration && declaration !== UNDECLARED ? declaration : undeclared(name),
    value,
    writer,
  );
}

/** A key that names no declared element: the content of a wildcard, or else a mistake. */
export function undeclaredElements(parent: Parent, key: string, children: ChildWriter, writer: Writer): void {
  const { layout, fields } = parent;
  const { content } = layout;
  const given = fields[key];
  const name = nameOfKey(key);
  const hasOwnName = (value: unknown): value is Item => value instanceof Item && value.element !== undefined;
  // A wildcard would take a misspelt field without a word, so a bare name near an absent field's counts as one.
  const isMeant = (named: QualifiedName): boolean =>
    key.startsWith('{') ||
    (layout.content.wildcardFor(named.namespace) !== undefined &&
      nearName(
        key,
        keysOf(layout).filter((known) => fields[known] === undefined),
      ) === undefined);

  if (content.wildcards.length > 0 && name && (isMeant(name) || [given].flat().every(hasOwnName))) {
    const write = (_: ElementDeclaration, value: unknown): string => {
      const ownName = hasOwnName(value) ? value : name;
      const open = content.wildcardFor(ownName.namespace);
      const xml = writeForWildcard(open?.wildcard, ownName, value, writer);
      children.addWritten(open?.slot, xml);
      return xml;
    };
    const declaration = writer.model.findElement(name) ?? UNDECLARED;
    writeOccurrences(
      declaration,
      key,
      given,
      content.wildcardFor(name.namespace)?.slot.most !== 1,
      writer,
      write,
    );
    return;
  }
  writer.report(unknownField(parent, key, writer), key);
  if (name === undefined) return;
  // It is written as its siblings are, with its own prefixes and with no further complaint.
  const namespace = name.namespace || (layout.content.slots[0]?.element?.namespace ?? '');
  const strays = writeOccurrences(
    undeclared({ namespace, name: name.name }),
    key,
    given,
    true,
    new Writer(writer.settings),
  );
  children.addWritten(undefined, strays.join(''));
}

/** A key that names no declared attribute: one for `anyAttribute`, or else a mistake. */
export function undeclaredAttribute(layout: Layout, key: string, given: unknown, writer: Writer): string {
  const name = nameOfKey(key.slice(1), true);
  const wildcard = layout.type.anyAttribute;
  const twin = layout.attributes.find(
    (known) => known.name === name?.name && known.namespace === name.namespace,
  );
  if (name === undefined || twin || !wildcard?.admits(name.namespace)) {
    const keys = keysOf(layout);
    const hint = twin ? ` Did you mean "${twin.key}"?` : keys.length > 0 ? ` ${suggest(key, keys)}` : '';
    writer.report(`is not an attribute of this element.${hint}`, key);
    if (name === undefined || twin) return '';
  }
  const node = wildcard?.process === 'skip' ? undefined : writer.model.definitions.own('attribute', name);
  const declared = node && readAttribute(node, writer.model);
  return writer.attribute(
    name,
    writer.text(declared?.type ?? ANY_SIMPLE_TYPE, given, declared?.constraint, key),
  );
}
