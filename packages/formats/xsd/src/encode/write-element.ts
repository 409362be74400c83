import { Item } from '@rehearsal/core';
import { formatValue, isPlainObject, suggest, type PlainObject } from '@rehearsal/support';
import { escapeText, XSI_NAMESPACE } from '@rehearsal/xml';
import { layoutOf, NIL_KEY, TEXT_KEY, TYPE_KEY } from '../content/layout';
import type { ElementDeclaration, SimpleType, Type } from '../schema/components';
import { blockedFor, derivesFrom, isAbstract } from '../schema/hierarchy';
import { XOP } from '../schema/namespaces';
import { writeArray } from './write-array';
import { writeComplex } from './write-complex';
import { writeItem } from './write-item';
import { writeUntyped } from './write-untyped';
import type { Writer } from './writer';

function selectedType(declaration: ElementDeclaration, label: unknown, writer: Writer): Type {
  const declared = declaration.type();
  const { hierarchy } = writer.model;
  const type = typeof label === 'string' ? hierarchy.labelled(label, declaration) : undefined;
  if (
    type &&
    !isAbstract(type) &&
    (declared.kind === 'any' || derivesFrom(type, declared, blockedFor(declaration)))
  )
    return type;
  const labels = [declared, ...hierarchy.alternatives(declaration)]
    .filter((option) => option.kind === 'complex' && option.name && !isAbstract(option))
    .map((option) => hierarchy.labelOf(option));
  const hint = labels.length === 0 ? '' : ` ${suggest(typeof label === 'string' ? label : '', labels)}`;
  const problem =
    label === undefined
      ? `is required, since the type ${declared.name?.name} is abstract`
      : `${formatValue(label)} ${type ? `may not stand in for ${declared.name?.name ?? 'the declared type'}` : 'is not a type of the contract'}`;
  writer.report(`${problem}.${hint}`, TYPE_KEY);
  return type ?? declared;
}

/** The escaped text of an element, or the `xop:Include` that stands for it. */
export function simpleContent(
  { constraint }: ElementDeclaration,
  type: SimpleType,
  value: unknown,
  writer: Writer,
): string {
  // An empty element means its default.
  if (constraint && value === '') return '';
  const since = writer.violations.length;
  const text = writer.text(type, value, constraint);
  const isBinary = type.variety.kind === 'atomic' && type.variety.builtIn === 'base64Binary';
  if (!writer.attach || !isBinary || text === '' || writer.violations.length > since) return escapeText(text);
  const href = writer.attribute({ namespace: '', name: 'href' }, writer.attach(Buffer.from(text, 'base64')));
  return `<${writer.qualify(XOP, 'Include')}${href}/>`;
}

export function nilAttribute(declaration: ElementDeclaration, writer: Writer): string {
  if (!writer.encoded && (!declaration.nillable || declaration.constraint?.fixed)) {
    writer.report('is null, but is not nillable. Give a value, or leave it out if it is optional.');
  }
  return ` ${writer.qualify(XSI_NAMESPACE, 'nil')}="true"`;
}

function writeNull(declaration: ElementDeclaration, writer: Writer): string {
  const declared = declaration.type();
  // A validator wants a concrete type even where there is no content.
  const type = (isAbstract(declared) && writer.model.hierarchy.alternatives(declaration)[0]) || declared;
  const typed = type === declared ? '' : writer.typeAttribute(type);
  if (type.kind === 'complex' && declaration.nillable && !writer.encoded) {
    return writeComplex(declaration, layoutOf(type), { [NIL_KEY]: true }, typed, writer);
  }
  return writer.element(declaration, nilAttribute(declaration, writer), '');
}

/** A simple value may come as `{ '#text': value }`, so that `@xsi:type` can stand beside it. */
function unwrapText(value: unknown): unknown {
  if (!isPlainObject(value) || value[TEXT_KEY] === undefined) return value;
  return Object.keys(value).every((key) => key === TEXT_KEY || key === TYPE_KEY) ? value[TEXT_KEY] : value;
}

function writeValue(declaration: ElementDeclaration, value: unknown, writer: Writer): string {
  if (value === null) return writeNull(declaration, writer);
  const declared = declaration.type();
  const label = typeof value === 'object' ? (value as PlainObject)[TYPE_KEY] : undefined;
  const type =
    label !== undefined || isAbstract(declared) ? selectedType(declaration, label, writer) : declared;
  const isLabelled =
    type !== declared || (writer.encoded && (type.name !== undefined || type.kind !== 'complex'));
  const typed = isLabelled && type.kind !== 'any' ? writer.typeAttribute(type) : '';
  switch (type.kind) {
    case 'simple':
      return writer.element(declaration, typed, simpleContent(declaration, type, unwrapText(value), writer));
    case 'complex':
      return writeComplex(declaration, layoutOf(type), value, typed, writer);
    case 'array':
      return writeArray(declaration, type, unwrapText(value), typed, writer);
    case 'any':
      return writeUntyped(declaration, value, writer);
  }
}

/** Writes one element from a plain value or an `Item`. What breaks the declaration is reported, and written anyway. */
export function writeElement(declaration: ElementDeclaration, value: unknown, writer: Writer): string {
  const isContainer = typeof value === 'object' && value !== null;
  if (isContainer) {
    if (value instanceof Item) return writeItem(declaration, value, writer);
    if (writer.enclosing.includes(value)) {
      writer.report('contains itself, and so has no end');
      return '';
    }
    writer.enclosing.push(value);
  }
  writer.depth++;
  const xml = writeValue(declaration, value, writer);
  writer.depth--;
  if (isContainer) writer.enclosing.pop();
  return xml;
}
