import type { Violation } from '@rehearsal/core';
import { joinPath, setField, type PlainObject } from '@rehearsal/support';
import {
  childElements,
  isNil,
  textOf,
  untypedValue,
  type QualifiedName,
  type XmlElement,
} from '@rehearsal/xml';
import { memo } from '../memo';
import type { Outline } from '../schema/outline';
import { withEmptyArrays } from './empty-arrays';
import { allowsScalar, typedText } from './typed-text';
import { xmlName } from './write-xml-body';

function scalarOf(text: string, outline: Outline): unknown {
  const isBit = outline.types.has('boolean') && !outline.isNumeric && /^\s*[01]\s*$/.test(text);
  return isBit ? text.trim() === '1' : typedText(text, outline, 1);
}

function checkNamespace(
  { namespace }: QualifiedName,
  outline: Outline,
  path: string,
  violations: Violation[],
): void {
  const expected = outline.namespaceInsteadOf(namespace);
  if (expected === undefined) return;
  const describe = (uri: string): string => (uri === '' ? 'no namespace' : `the namespace ${uri}`);
  violations.push({ path, message: `is in ${describe(namespace)}, but belongs in ${describe(expected)}` });
}

function fieldOf(
  elements: readonly XmlElement[],
  outline: Outline,
  path: string,
  violations: Violation[],
): unknown {
  const repeats = outline.types.has('array') && outline.xml.wrapped !== true;
  const values = elements.map((child, index) =>
    readXmlBody(
      child,
      repeats ? outline.entry(index) : outline,
      violations,
      repeats ? joinPath(path, index) : path,
    ),
  );
  return repeats || values.length > 1 ? values : values[0];
}

function fieldsOf(element: XmlElement, outline: Outline, path: string, violations: Violation[]): PlainObject {
  const rest = new Map<string, XmlElement[]>();
  for (const child of childElements(element)) memo(rest, child.name, () => []).push(child);
  const fields: PlainObject = {};
  for (const key of outline.fieldNames) {
    const own = outline.field(key);
    const repeats = own.types.has('array') && own.xml.wrapped !== true;
    const name = xmlName(repeats ? own.entry() : own, key).replace(/^.*:/, '');
    if (own.xml.attribute === true) {
      const named = element.attributes.filter((attribute) => attribute.name === name);
      const attribute =
        named.find(({ namespace }) => own.namespaceInsteadOf(namespace) === undefined) ?? named[0];
      if (attribute === undefined) continue;
      checkNamespace(attribute, own, joinPath(path, key), violations);
      setField(fields, key, scalarOf(attribute.value, own));
      continue;
    }
    const elements = rest.get(name);
    if (elements && rest.delete(name))
      setField(fields, key, fieldOf(elements, own, joinPath(path, key), violations));
  }
  for (const [name, elements] of rest)
    setField(fields, name, fieldOf(elements, outline.field(name), joinPath(path, name), violations));
  return withEmptyArrays(fields, outline);
}

/** The plain value of an element, with the schema's property names. A namespace counts where the schema states one. */
export function readXmlBody(
  element: XmlElement,
  outline: Outline,
  violations: Violation[],
  path = '',
): unknown {
  checkNamespace(element, outline, path, violations);
  const { types } = outline;
  if (types.size === 0 || isNil(element)) return untypedValue(element);
  const children = childElements(element);
  const isText = children.length === 0 && (allowsScalar(outline) || textOf(element).trim() !== '');
  if (isText) return scalarOf(textOf(element), outline);
  if (types.has('object')) return fieldsOf(element, outline, path, violations);
  if (types.has('array'))
    return children.map((child, index) =>
      readXmlBody(child, outline.entry(index), violations, joinPath(path, index)),
    );
  return untypedValue(element);
}
