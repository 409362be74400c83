import { plural } from '@rehearsal/support';
import { childElements, resolveName, textOf, type XmlElement } from '@rehearsal/xml';
import type { ArrayType, ElementDeclaration } from '../schema/components';
import { nestArrays, splitArrayType } from '../schema/encoding-types';
import { isEncodingNamespace } from '../schema/namespaces';
import { readElement } from './read-element';
import type { Reader } from './reader';

/** A sparse array's gaps become nulls, so a message must not be able to ask for millions. */
const MOST_GAPS = 1000;

function encodingAttribute({ attributes }: XmlElement, wanted: string): string | undefined {
  return attributes.find(({ namespace, name }) => name === wanted && isEncodingNamespace(namespace))?.value;
}

function numbersIn(text: string | undefined): number[] {
  return text?.match(/\d+|\*/g)?.map(Number) ?? [];
}

function inRows(entries: unknown[], sizes: readonly number[]): unknown[] {
  return sizes.slice(1).reduceRight((cells, size) => {
    if (!(size > 0)) return cells;
    return Array.from({ length: Math.ceil(cells.length / size) }, (_, row) =>
      cells.slice(row * size, (row + 1) * size),
    );
  }, entries);
}

/** The contract's item type, or the message's own where the contract leaves it open. */
function itemOf(
  type: ArrayType,
  itemName: string,
  brackets: readonly string[],
  element: XmlElement,
  reader: Reader,
): ElementDeclaration {
  const name = type.item.type().kind === 'any' ? resolveName(element, itemName) : undefined;
  const named = name && reader.model.findType(name);
  return named ? nestArrays(type.encoding, () => named, brackets).item : type.item;
}

/** A SOAP-encoded array. The names of its items mean nothing. */
export function readArray(type: ArrayType, element: XmlElement, reader: Reader): unknown[] {
  const written = encodingAttribute(element, 'arrayType') ?? encodingAttribute(element, 'itemType') ?? '';
  const { itemName, brackets } = splitArrayType(written);
  const sizes = numbersIn(brackets.at(-1) ?? encodingAttribute(element, 'arraySize')).slice(0, 32);
  const item = itemOf(type, itemName, brackets, element, reader);
  const placeOf = (holder: XmlElement, attribute: string): number | undefined => {
    const indexes = numbersIn(encodingAttribute(holder, attribute));
    return indexes.length === 0
      ? undefined
      : indexes.reduce((place, index, axis) => place * (sizes[axis] ?? 1) + index);
  };

  const children = childElements(element);
  const entries: unknown[] = [];
  let next = placeOf(element, 'offset') ?? 0;
  for (const child of children) {
    let place = placeOf(child, 'position') ?? next;
    if (!(place < children.length + MOST_GAPS)) {
      reader.report(`is a sparse array with more than ${MOST_GAPS} gaps; they are left out`);
      place = entries.length;
    }
    while (entries.length < place) entries.push(null);
    const since = reader.violations.length;
    entries[place] = readElement(item, child, reader);
    reader.nest(since, '', place);
    next = place + 1;
  }
  const capacity = sizes.reduce((product, size) => product * size, sizes.length === 0 ? Infinity : 1);
  if (entries.length > capacity)
    reader.report(`declares ${plural(capacity, 'item')}, but has ${entries.length}`);
  if (textOf(element).trim() !== '') reader.report('has text, where only the items of an array are allowed');
  return inRows(entries, sizes);
}
