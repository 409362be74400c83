import type { DescriptorProto, FieldDescriptorProto } from '@bufbuild/protobuf/wkt';
import { core, labels, types, wkt } from '../library';
import { entryNameOf, jsonNameOf, SCALARS } from '../source-file';
import type { Cursor } from './cursor';
import { parseDefault } from './parse-default';
import { takeOptionList } from './parse-options';

export const MOST_FIELD_NUMBER = 2 ** 29 - 1;
export const MOST_INT32 = 2 ** 31 - 1;

const KEYS = SCALARS.filter((name) => !['double', 'float', 'bytes'].includes(name));

/** Where a field is declared. */
export interface FieldSite {
  readonly scope: string;
  /** Takes the message of a group or of a map's entries. */
  readonly messages: DescriptorProto[];
  readonly oneofIndex?: number;
  readonly extendee?: string;
  parseGroup(group: DescriptorProto): void;
}

type FieldType = Pick<FieldDescriptorProto, 'type'> | Pick<FieldDescriptorProto, 'typeName'>;

function parseType(cursor: Cursor): FieldType {
  const name = cursor.dottedName("a field's type");
  return SCALARS.includes(name) ? { type: types()[name.toUpperCase() as 'BOOL'] } : { typeName: name };
}

function parseLabel(cursor: Cursor, site: FieldSite): string | undefined {
  const { syntax } = cursor;
  const label = ['optional', 'required', 'repeated'].find((word) => cursor.at(word));
  const isMap = cursor.at('map', label ? 1 : 0) && cursor.at('<', label ? 2 : 1);
  if (isMap && (label ?? site.oneofIndex ?? site.extendee) !== undefined)
    cursor.fail(`a map cannot be ${label ?? (site.extendee ? 'an extension' : 'in a oneof')}.`);
  if (label === undefined) {
    if (syntax !== 'proto2' || isMap || site.oneofIndex !== undefined) return undefined;
    cursor.expected('"optional", "required" or "repeated", as the file does not say syntax = "proto3"');
  }
  if (site.oneofIndex !== undefined) cursor.fail(`a field of a oneof cannot be ${label}.`);
  if (syntax === 'proto3' && label === 'required') cursor.fail('proto3 has no required fields.');
  if (syntax === 'editions' && label !== 'repeated')
    cursor.fail(`editions have no "${label}". Use features.field_presence.`);
  return cursor.next().text;
}

function parseEntry(cursor: Cursor): DescriptorProto {
  const { DescriptorProtoSchema, FieldDescriptorProtoSchema } = wkt();
  const start = { ...cursor.next(), above: undefined };
  const part = (name: string, number: number, before: string): FieldDescriptorProto => {
    cursor.expect(before);
    if (name === 'key' && !KEYS.includes(cursor.peek().text))
      cursor.expected("an integer type, bool or string as a map's key");
    const init = { name, jsonName: name, number, label: labels().OPTIONAL, ...parseType(cursor) };
    return cursor.declare(FieldDescriptorProtoSchema, start, init);
  };
  const field = [part('key', 1, '<'), part('value', 2, ',')];
  cursor.expect('>');
  return cursor.declare(DescriptorProtoSchema, start, { field, options: { mapEntry: true } });
}

function parseFieldOptions(cursor: Cursor, field: FieldDescriptorProto, scope: string): void {
  takeOptionList(cursor, { holder: field, schema: wkt().FieldOptionsSchema, scope }, () => {
    const own = ['default', 'json_name'].find((name) => cursor.take(name));
    if (own === undefined) return false;
    cursor.expect('=');
    if (own === 'json_name') field.jsonName = cursor.bytes('the JSON name').toString();
    else if (cursor.syntax === 'proto3') cursor.fail('proto3 has no defaults.');
    else if (field.label === labels().REPEATED) cursor.fail('a repeated field has no default.');
    else field.defaultValue = parseDefault(cursor, field);
    return true;
  });
}

export function parseField(cursor: Cursor, site: FieldSite): FieldDescriptorProto {
  const { DescriptorProtoSchema, FieldDescriptorProtoSchema, FieldOptionsSchema } = wkt();
  const first = cursor.peek();
  const label = parseLabel(cursor, site);
  const entry = cursor.at('map') && cursor.at('<', 1) ? parseEntry(cursor) : undefined;
  const isGroup = !entry && !cursor.at('.', 1) && cursor.take('group');
  if (isGroup && cursor.syntax !== 'proto2') cursor.fail('only proto2 has groups.');
  const type = entry || isGroup ? undefined : parseType(cursor);
  const written = cursor.word("a field's name");
  const name = isGroup ? written.toLowerCase() : written;
  cursor.expect('=');
  const field = cursor.declare(FieldDescriptorProtoSchema, first, {
    name,
    jsonName: jsonNameOf(name),
    number: Number(cursor.integer("a field's number", 1, site.extendee ? MOST_INT32 : MOST_FIELD_NUMBER)),
    label: labels()[(entry ? 'repeated' : (label ?? 'optional')).toUpperCase() as 'OPTIONAL'],
    oneofIndex: site.oneofIndex,
    extendee: site.extendee,
    ...(type ?? (entry ? { typeName: entryNameOf(name) } : { type: types().GROUP, typeName: written })),
    ...(label === 'optional' && cursor.syntax === 'proto3' && { proto3Optional: true }),
  });
  parseFieldOptions(cursor, field, site.scope);
  cursor.endHead(isGroup ? '{' : ';', field, first);
  if (entry) {
    entry.name = field.typeName;
    site.messages.push(entry);
    const features = field.options?.features;
    for (const part of features ? entry.field : [])
      part.options = core().create(FieldOptionsSchema, { features });
  } else if (isGroup) {
    const group = cursor.declare(DescriptorProtoSchema, first, { name: written });
    site.messages.push(group);
    site.parseGroup(group);
  }
  return field;
}
