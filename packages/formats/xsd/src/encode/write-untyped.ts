import { types } from 'node:util';
import { Item } from '@rehearsal/core';
import type { PlainObject } from '@rehearsal/support';
import { escapeText, XML_NAMESPACE, type QualifiedName } from '@rehearsal/xml';
import { TEXT_KEY, TYPE_KEY } from '../content/layout';
import { UNDECLARED } from '../content/wildcard-element';
import { ANY_SIMPLE_TYPE, builtInType } from '../schema/built-in-types';
import type { ElementDeclaration, SimpleType } from '../schema/components';
import { arrayOf } from '../schema/encoding-types';
import { forbiddenCharacter, NC_NAME } from '../simple/name-characters';
import { splitExpandedName } from '../simple/text-primitives';
import { writeOccurrences } from './child-writer';
import { writeArray } from './write-array';
import { isRecord } from './write-complex';
import { simpleContent, writeElement } from './write-element';
import type { Writer } from './writer';

/** The XML name that a key stands for; undefined if it can be none. */
export function nameOfKey(key: string, isAttribute = false): QualifiedName | undefined {
  const name = key.startsWith('xml:')
    ? { namespace: XML_NAMESPACE, name: key.slice(4) }
    : splitExpandedName(key);
  const isDeclaration =
    name.namespace === 'http://www.w3.org/2000/xmlns/' || (isAttribute && name.name === 'xmlns');
  return NC_NAME.test(name.name) && !isDeclaration && !forbiddenCharacter(name.namespace) ? name : undefined;
}

export function undeclared({ namespace, name }: QualifiedName): ElementDeclaration {
  return { ...UNDECLARED, namespace, name };
}

function builtInNameOf(value: unknown): string {
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'bigint') return 'integer';
  if (typeof value === 'number')
    return Object.is(value | 0, value)
      ? 'int'
      : Number.isSafeInteger(value) && value !== 0
        ? 'long'
        : 'double';
  return types.isDate(value) ? 'dateTime' : types.isUint8Array(value) ? 'base64Binary' : 'string';
}

function writeFields(declaration: ElementDeclaration, fields: PlainObject, writer: Writer): string {
  let attributes = '';
  let content = '';
  for (const [key, given] of Object.entries(fields)) {
    if (given === undefined || key === TYPE_KEY) continue;
    const isAttribute = key.startsWith('@');
    const name = nameOfKey(isAttribute ? key.slice(1) : key, isAttribute);
    if (key === TEXT_KEY) content += escapeText(writer.text(ANY_SIMPLE_TYPE, given, undefined, key));
    else if (name === undefined) writer.report('is not an XML name', key);
    else if (isAttribute)
      attributes += writer.attribute(name, writer.text(ANY_SIMPLE_TYPE, given, undefined, key));
    else {
      const write = (named: ElementDeclaration, value: unknown): string =>
        writeElement(value instanceof Item && value.element ? undeclared(value) : named, value, writer);
      content += writeOccurrences(undeclared(name), key, given, !writer.encoded, writer, write).join('');
    }
  }
  return writer.element(declaration, attributes, content);
}

/** Writes content that no schema describes, so here alone the value decides the form. */
export function writeUntyped(declaration: ElementDeclaration, value: unknown, writer: Writer): string {
  if (isRecord(value)) return writeFields(declaration, value, writer);
  const { encoding } = writer.settings;
  if (encoding !== undefined && Array.isArray(value)) {
    const array = arrayOf(encoding, UNDECLARED.type);
    return writeArray(declaration, array, value, writer.typeAttribute(array), writer);
  }
  const type = builtInType(builtInNameOf(value)) as SimpleType;
  // Java and .NET need the label to read an anyType. The receiver may know an undeclared element's real type.
  const isLabelled = writer.encoded || declaration.type !== UNDECLARED.type;
  return writer.element(
    declaration,
    isLabelled ? writer.typeAttribute(type) : '',
    simpleContent(declaration, type, value, writer),
  );
}
