import type { DescriptorProto, EnumDescriptorProto } from '@bufbuild/protobuf/wkt';
import { wkt } from '../library';
import type { Cursor } from './cursor';
import { MOST_FIELD_NUMBER, MOST_INT32 } from './parse-field';
import { takeOptionList } from './parse-options';

/** Each ends with its last number, and at `max` where it says so. */
function parseRanges(cursor: Cursor, least: number, max: number): { start: number; end: number }[] {
  const ranges = [];
  do {
    const start = Number(cursor.integer('a number', least, MOST_INT32));
    const last = (): number =>
      cursor.take('max') ? max : Number(cursor.integer('the end', start, MOST_INT32));
    ranges.push({ start, end: cursor.take('to') ? last() : start });
  } while (cursor.take(','));
  return ranges;
}

/** A message's ranges end after their last number. */
function parseFieldRanges(cursor: Cursor, message: DescriptorProto): { start: number; end: number }[] {
  const max = message.options?.messageSetWireFormat ? MOST_INT32 - 1 : MOST_FIELD_NUMBER;
  return parseRanges(cursor, 1, max).map(({ start, end }) => ({ start, end: Math.min(end + 1, MOST_INT32) }));
}

/** Reads a `reserved` statement, if that is next. */
export function takeReserved(cursor: Cursor, owner: DescriptorProto | EnumDescriptorProto): boolean {
  if (!cursor.at('reserved') || cursor.at('=', 1)) return false;
  const first = cursor.next();
  if (['string', 'word'].includes(cursor.peek().kind)) {
    const what = 'a reserved name';
    do
      owner.reservedName.push(
        cursor.syntax === 'editions' ? cursor.word(what) : cursor.bytes(what).toString(),
      );
    while (cursor.take(','));
  } else if ('field' in owner) {
    for (const range of parseFieldRanges(cursor, owner))
      owner.reservedRange.push(cursor.declare(wkt().DescriptorProto_ReservedRangeSchema, first, range));
  } else {
    for (const range of parseRanges(cursor, -MOST_INT32 - 1, MOST_INT32))
      owner.reservedRange.push(
        cursor.declare(wkt().EnumDescriptorProto_EnumReservedRangeSchema, first, range),
      );
  }
  cursor.expect(';');
  return true;
}

export function parseExtensionRanges(cursor: Cursor, message: DescriptorProto, scope: string): void {
  const { DescriptorProto_ExtensionRangeSchema, ExtensionRangeOptionsSchema: schema } = wkt();
  if (cursor.syntax === 'proto3') cursor.fail('a message of proto3 cannot have extensions.');
  const first = cursor.next();
  const ranges = parseFieldRanges(cursor, message).map((range) =>
    cursor.declare(DescriptorProto_ExtensionRangeSchema, first, range),
  );
  const start = cursor.position;
  for (const holder of ranges) {
    cursor.position = start;
    takeOptionList(cursor, { holder, schema, scope });
    message.extensionRange.push(holder);
  }
  cursor.expect(';');
}
