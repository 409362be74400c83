import type { DescField } from '@bufbuild/protobuf';
import { core } from '../schema/library';

/** For each scalar type, the others that read every value of it as the same value. */
const WIDER: Readonly<Record<string, readonly string[]>> = {
  bool: ['int32', 'uint32', 'int64', 'uint64'],
  int32: ['int64'],
  uint32: ['int64', 'uint64'],
  sint32: ['sint64'],
  string: ['bytes'],
};

/** They have the same fields, and mean different things. */
const TIMES = ['google.protobuf.Timestamp', 'google.protobuf.Duration'];

function scalarName(type: number): string {
  return String(core().ScalarType[type]).toLowerCase();
}

function isDelimited(field: DescField): boolean {
  return 'delimitedEncoding' in field && field.delimitedEncoding;
}

/** The type of one of a field's values. */
function itemType(field: DescField): string {
  return field.message?.name ?? field.enum?.name ?? scalarName(field.scalar ?? 0);
}

/** As a `.proto` file would write it. */
export function typeText(field: DescField): string {
  if (field.fieldKind === 'map') return `map<${scalarName(field.mapKey)}, ${itemType(field)}>`;
  return `${field.fieldKind === 'list' ? 'repeated ' : ''}${isDelimited(field) ? 'group ' : ''}${itemType(field)}`;
}

function scalarFits(written: string, read: string): boolean {
  return written === read || (WIDER[written]?.includes(read) ?? false);
}

/** Whether one value of `written` arrives whole in `read`, leaving aside what lies within messages and enumerations. */
function itemFits(written: DescField, read: DescField): boolean {
  if (written.message) {
    const isOtherTime =
      TIMES.filter((name) => name === written.message?.typeName || name === read.message?.typeName).length >
      1;
    if (read.message) return isDelimited(written) === isDelimited(read) && !isOtherTime;
    return !isDelimited(written) && read.scalar === core().ScalarType.BYTES;
  }
  if (read.enum)
    return written.enum !== undefined || (read.enum.open && scalarFits(itemType(written), 'int32'));
  return !read.message && scalarFits(written.enum ? 'int32' : itemType(written), itemType(read));
}

/** A map is a list of messages with a key as field 1 and a value as field 2, and may be declared as one. */
function entryField(field: DescField, number: 1 | 2): DescField | undefined {
  const found = field.message?.fields.find((one) => one.number === number);
  return field.fieldKind === 'list' && found?.fieldKind !== 'list' && found?.fieldKind !== 'map'
    ? found
    : undefined;
}

function keyType(field: DescField): string {
  const key = entryField(field, 1);
  return field.fieldKind === 'map' ? scalarName(field.mapKey) : key ? itemType(key) : '';
}

/** The field whose type is to be compared with `other`'s: itself, or against a map the value of its entries. */
export function itemOf(field: DescField, other: DescField): DescField | undefined {
  return other.fieldKind === 'map' && field.fieldKind !== 'map' ? entryField(field, 2) : field;
}

/** A list reads a single value as a list of one, and reads packed and unpacked lists alike. */
export function fieldFits(written: DescField, read: DescField): boolean {
  const [writtenItem, readItem] = [itemOf(written, read), itemOf(read, written)];
  if (!writtenItem || !readItem || !itemFits(writtenItem, readItem)) return false;
  if (written.fieldKind === 'map' || read.fieldKind === 'map')
    return scalarFits(keyType(written), keyType(read));
  return written.fieldKind !== 'list' || read.fieldKind === 'list';
}
