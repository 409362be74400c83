import type { PlainObject } from '@rehearsal/support';
import { resolveName, textOf, untypedValue, type XmlElement } from '@rehearsal/xml';
import { layoutOf, NIL_KEY, TEXT_KEY, TYPE_KEY } from '../content/layout';
import { BOOLEAN } from '../schema/built-in-types';
import type { ComplexType, ElementDeclaration, SimpleType, Type } from '../schema/components';
import { blockedFor, derivesFrom, isAbstract } from '../schema/hierarchy';
import { isInstanceNamespace, XOP } from '../schema/namespaces';
import { constrainedValue } from '../value-constraint';
import { readArray } from './read-array';
import { readAttributes } from './read-attributes';
import { readChildren } from './read-children';
import { readUntyped } from './read-untyped';
import type { Reader } from './reader';

/** The type that an element's `xsi:type` selects; the declared one if it selects none that fits. */
function selectedType(
  declaration: ElementDeclaration,
  written: string,
  element: XmlElement,
  reader: Reader,
): Type {
  const declared = declaration.type();
  // SOAP toolkits label simple values and arrays loosely, so there the contract's word stands.
  if (reader.encoded && (declared.kind === 'simple' || declared.kind === 'array')) return declared;
  const name = resolveName(element, written);
  const type = name && reader.model.findType(name);
  if (type === declared) return declared;
  if (type && (declared.kind === 'any' || derivesFrom(type, declared, blockedFor(declaration)))) return type;
  if (type === undefined && declared.kind === 'any') reader.isLossy = true;
  const isForeign = !name || !type || !reader.model.definitions.own('type', name);
  if (reader.encoded && isForeign) return declared;
  if (declared.kind === 'any' && name && !reader.model.definitions.defines(name.namespace)) return declared;
  const problem = type
    ? `may not stand in for ${declared.name?.name ?? 'the declared type'}`
    : 'is not a type of the contract';
  reader.report(`${written} ${problem}`, TYPE_KEY);
  return declared;
}

function readSimpleContent(
  { constraint }: ElementDeclaration,
  type: SimpleType,
  element: XmlElement,
  reader: Reader,
): unknown {
  const { children } = element;
  if (children.length === 1 && typeof children[0] === 'string' && children[0] !== '') {
    return reader.readText(type, children[0], element.scope, constraint);
  }
  const child = children.find((node) => typeof node !== 'string');
  if (child === undefined) {
    const text = textOf(element);
    return constraint && text === ''
      ? constrainedValue(type, constraint)
      : reader.readText(type, text, element.scope, constraint);
  }
  const href = child.namespace === XOP && child.attributes.find(({ name }) => name === 'href')?.value;
  reader.report(
    href
      ? `refers to the attachment ${href}, which the message lacks`
      : `expected text, but got the element <${child.name}>`,
  );
  return untypedValue(element);
}

function checkConcrete(type: Type, reader: Reader): void {
  if (isAbstract(type)) reader.report(`is required, since the type ${type.name?.name} is abstract`, TYPE_KEY);
}

function readComplex(
  declaration: ElementDeclaration,
  type: ComplexType,
  element: XmlElement,
  reader: Reader,
): unknown {
  const layout = layoutOf(type);
  const isSubstitute = type !== declaration.type();
  const value: PlainObject = isSubstitute ? { [TYPE_KEY]: reader.model.hierarchy.labelOf(type) } : {};
  checkConcrete(type, reader);
  if (element.attributes.length > 0 || layout.attributes.length > 0)
    readAttributes(layout, element, value, reader);
  if (type.text === undefined) {
    readChildren(layout, element, value, reader);
    return value;
  }
  const text = readSimpleContent(declaration, type.text, element, reader);
  if (layout.isBareText && Object.keys(value).length === 0) return text;
  value[TEXT_KEY] = text;
  return value;
}

function readNil(declaration: ElementDeclaration, type: Type, element: XmlElement, reader: Reader): null {
  if (!reader.encoded && (!declaration.nillable || declaration.constraint?.fixed))
    reader.report('is nil, but is not nillable');
  if (element.children.some((child) => typeof child !== 'string' || child.trim() !== ''))
    reader.report('is nil, but has content');
  reader.typings?.set(element, { declaration, type, isNil: true });
  const attributes: PlainObject = {};
  if (!reader.encoded) checkConcrete(type, reader);
  if (!reader.encoded && type.kind !== 'any')
    readAttributes(type.kind === 'complex' ? layoutOf(type) : undefined, element, attributes, reader);
  reader.isLossy ||= Object.keys(attributes).length > 0;
  return null;
}

/** The plain value of an element. What breaks the declaration is reported, and read as well as it can be. */
export function readElement(declaration: ElementDeclaration, element: XmlElement, reader: Reader): unknown {
  let type = declaration.type();
  if (element.attributes.length > 0) {
    if (reader.cutReferences?.has(element)) {
      const problem = reader.cutReferences.get(element);
      if (problem !== undefined) reader.report(problem);
      return untypedValue(element);
    }
    let isNil = false;
    for (const { namespace, name, value } of element.attributes) {
      if (!isInstanceNamespace(namespace)) continue;
      if (name === 'type') type = selectedType(declaration, value, element, reader);
      else if (name === 'nil' || name === 'null')
        isNil = reader.readText(BOOLEAN, value, undefined, undefined, NIL_KEY) === true;
    }
    if (isNil) return readNil(declaration, type, element, reader);
    if (type.kind === 'simple') readAttributes(undefined, element, {}, reader);
  }
  reader.typings?.set(element, { declaration, type, isNil: false });
  switch (type.kind) {
    case 'simple':
      return readSimpleContent(declaration, type, element, reader);
    case 'complex':
      return readComplex(declaration, type, element, reader);
    case 'array':
      return readArray(type, element, reader);
    case 'any':
      return readUntyped(element, reader);
  }
}
