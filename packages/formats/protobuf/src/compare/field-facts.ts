import type { DescEnum, DescField, DescMessage } from '@bufbuild/protobuf';
import { core, wkt } from '../schema/library';

export function isRequired(field: DescField): boolean {
  return field.presence === wkt().FeatureSet_FieldPresence.LEGACY_REQUIRED;
}

export function isReserved({ proto }: DescMessage | DescEnum, number: number): boolean {
  const last = 'field' in proto ? -1 : 0;
  return proto.reservedRange.some(({ start, end }) => number >= start && number <= end + last);
}

/** What a reader takes a field to be when it is left off the wire. */
export function defaultOf(field: DescField): string | undefined {
  if (field.fieldKind === 'enum') return String(field.getDefaultValue() ?? field.enum.values[0]?.number);
  if (field.fieldKind !== 'scalar') return undefined;
  const value = field.getDefaultValue();
  if (field.scalar === core().ScalarType.STRING || field.scalar === core().ScalarType.BYTES)
    return JSON.stringify(Buffer.from((value ?? '') as string).toString());
  return String(typeof value === 'boolean' ? Number(value) : (value ?? 0));
}
