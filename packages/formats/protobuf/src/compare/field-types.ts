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

function scalarName(type: number): string {
  return String(core().ScalarType[type]).toLowerCase();
}

export function isDelimited(field: DescField): boolean {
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
export function itemFits(written: DescField, read: DescField): boolean {
  if (written.message) {
    if (read.message) return isDelimited(written) === isDelimited(read);
    return !isDelimited(written) && read.scalar === core().ScalarType.BYTES;
  }
  if (read.enum)
    return written.enum !== undefined || (read.enum.open && scalarFits(itemType(written), 'int32'));
  return !read.message && scalarFits(written.enum ? 'int32' : itemType(written), itemType(read));
}

export function keyFits(written: number, read: number): boolean {
  return scalarFits(scalarName(written), scalarName(read));
}
