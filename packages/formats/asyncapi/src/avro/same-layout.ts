import { memo } from '@rehearsal/json-schema';
import type { AvroType } from './avro-type';
import { decimalOf } from './decimals';

/** Whether bytes that were written as one type mean the same when they are read as another, with no resolution. */
export function readsAs(
  writer: AvroType,
  reader: AvroType,
  seen = new Map<AvroType, Set<AvroType>>(),
): boolean {
  const readers = memo(seen, writer, () => new Set<AvroType>());
  if (readers.has(reader)) return true;
  readers.add(reader);
  const reads = (one: AvroType, other: AvroType | undefined): boolean =>
    other !== undefined && readsAs(one, other, seen);
  if (writer.logical?.logicalType !== reader.logical?.logicalType) return false;
  if (decimalOf(writer)?.scale !== decimalOf(reader)?.scale) return false;
  switch (writer.kind) {
    case 'int':
      return reader.kind === 'int' || reader.kind === 'long';
    case 'fixed':
      return reader.kind === 'fixed' && reader.size === writer.size;
    case 'enum':
      return (
        reader.kind === 'enum' && writer.symbols.every((symbol, index) => symbol === reader.symbols[index])
      );
    case 'array':
    case 'map':
      return reader.kind === writer.kind && reads(writer.inner, reader.inner);
    case 'union':
      return (
        reader.kind === 'union' &&
        writer.options.every((option, index) => reads(option, reader.options[index]))
      );
    case 'record':
      return (
        reader.kind === 'record' &&
        reader.fields.length === writer.fields.length &&
        writer.fields.every(
          ({ name, type }, index) =>
            name === reader.fields[index]?.name && reads(type, reader.fields[index].type),
        )
      );
    default:
      return reader.kind === writer.kind;
  }
}
