import { types } from 'node:util';
import { Item } from '@rehearsal/core';
import { isDataObject, UsageError } from '@rehearsal/support';
import { isXmlName, xmlAttribute, xmlText } from '@rehearsal/xml';

function checkedName(name: string): string {
  if (isXmlName(name)) return name;
  throw new UsageError(`A fault's detail cannot have the field "${name}", which is not an XML name.`);
}

function textOfScalar(value: unknown): string {
  if (types.isUint8Array(value)) return Buffer.from(value).toString('base64');
  return types.isDate(value) ? value.toISOString() : String(value);
}

function untypedAttribute(key: string, given: unknown): string {
  const value: unknown = given instanceof Item ? given.value : given;
  if (value === undefined) return '';
  if (isDataObject(value))
    throw new UsageError(`A fault's detail cannot have an object in "${key}", which is an attribute.`);
  return ` ${checkedName(key.slice(1))}="${xmlAttribute(textOfScalar(value ?? ''))}"`;
}

function untypedElement(name: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((entry) => untypedElement(name, entry)).join('');
  if (value === undefined) return '';
  const attributes = Object.entries(isDataObject(value) ? value : {})
    .filter(([key]) => key.startsWith('@'))
    .map(([key, given]) => untypedAttribute(key, given));
  return `<${checkedName(name)}${attributes.join('')}>${untypedDetail(value)}</${name}>`;
}

/** The XML for the detail of a fault that no schema describes. */
export function untypedDetail(detail: unknown): string {
  if (detail === undefined || detail === null) return '';
  if (detail instanceof Item)
    return detail.element ? detail.toXml() : untypedElement(detail.name, detail.value);
  if (Array.isArray(detail)) return detail.map(untypedDetail).join('');
  if (!isDataObject(detail)) return xmlText(textOfScalar(detail));
  return Object.entries(detail)
    .filter(([name]) => !name.startsWith('@'))
    .map(([name, value]) => (name === '#text' ? untypedDetail(value) : untypedElement(name, value)))
    .join('');
}
