import type { DescriptorProto, EnumDescriptorProto, FieldDescriptorProto } from '@bufbuild/protobuf/wkt';
import { core, wkt } from '../library';
import { qualified } from '../source-file';
import type { Cursor } from './cursor';
import { MOST_INT32, parseField, type FieldSite } from './parse-field';
import { takeOption, takeOptionList } from './parse-options';
import { parseExtensionRanges, takeReserved } from './parse-ranges';

/** A file or a message, as what types are declared in. */
export interface Container {
  readonly scope: string;
  readonly messages: DescriptorProto[];
  readonly enums: EnumDescriptorProto[];
  readonly extensions: FieldDescriptorProto[];
}

function siteIn(cursor: Cursor, { scope, messages }: Container): FieldSite {
  return { scope, messages, parseGroup: (group) => parseMessageBody(cursor, group, scope) };
}

function parseEnumBody(cursor: Cursor, holder: EnumDescriptorProto, scope: string): void {
  const { EnumOptionsSchema, EnumValueDescriptorProtoSchema, EnumValueOptionsSchema } = wkt();
  cursor.block(() => {
    if (takeOption(cursor, { holder, schema: EnumOptionsSchema, scope }) || takeReserved(cursor, holder))
      return;
    const first = cursor.peek();
    const name = cursor.word("a value's name");
    cursor.expect('=');
    const number = Number(cursor.integer("a value's number", -MOST_INT32 - 1, MOST_INT32));
    const value = cursor.declare(EnumValueDescriptorProtoSchema, first, { name, number });
    takeOptionList(cursor, { holder: value, schema: EnumValueOptionsSchema, scope });
    cursor.endHead(';', value, first);
    holder.value.push(value);
  });
}

function parseOneof(cursor: Cursor, message: DescriptorProto, container: Container): void {
  const first = cursor.next();
  const holder = cursor.declare(wkt().OneofDescriptorProtoSchema, first, {
    name: cursor.word("a oneof's name"),
  });
  const site = { ...siteIn(cursor, container), oneofIndex: message.oneofDecl.push(holder) - 1 };
  const before = message.field.length;
  cursor.endHead('{', holder, first);
  cursor.block(() => {
    if (!takeOption(cursor, { holder, schema: wkt().OneofOptionsSchema, scope: container.scope }))
      message.field.push(parseField(cursor, site));
  });
  if (message.field.length === before) cursor.fail(`the oneof ${holder.name} has no fields.`, first.line);
}

/** Descriptors give each optional field of proto3 a oneof of its own. */
function addSyntheticOneofs({ field: fields, oneofDecl }: DescriptorProto): void {
  const taken = new Set([...fields, ...oneofDecl].map(({ name }) => name));
  for (const field of fields.filter(({ proto3Optional }) => proto3Optional)) {
    let name = field.name.startsWith('_') ? field.name : `_${field.name}`;
    while (taken.has(name)) name = `X${name}`;
    taken.add(name);
    field.oneofIndex = oneofDecl.push(core().create(wkt().OneofDescriptorProtoSchema, { name })) - 1;
  }
}

function parseMessageBody(cursor: Cursor, message: DescriptorProto, outer: string): void {
  const scope = qualified(outer, message.name);
  const container = {
    scope,
    messages: message.nestedType,
    enums: message.enumType,
    extensions: message.extension,
  };
  const target = { holder: message, schema: wkt().MessageOptionsSchema, scope: outer };
  cursor.block(() => {
    if (takeType(cursor, container) || takeOption(cursor, target) || takeReserved(cursor, message)) return;
    if (cursor.at('oneof')) parseOneof(cursor, message, container);
    else if (cursor.at('extensions')) parseExtensionRanges(cursor, message, outer);
    else message.field.push(parseField(cursor, siteIn(cursor, container)));
  });
  addSyntheticOneofs(message);
}

/** Reads a message, an enumeration or an `extend` block, if that is next. */
export function takeType(cursor: Cursor, container: Container): boolean {
  const { DescriptorProtoSchema, EnumDescriptorProtoSchema, SymbolVisibility } = wkt();
  const first = cursor.peek();
  if (cursor.take('extend')) {
    const site = { ...siteIn(cursor, container), extendee: cursor.dottedName("a message's name") };
    cursor.expect('{');
    cursor.block(() => container.extensions.push(parseField(cursor, site)));
    return true;
  }
  const isMarked = cursor.syntax === 'editions' && (cursor.at('export') || cursor.at('local'));
  const keyword = cursor.peek(Number(isMarked)).text;
  if (keyword !== 'message' && keyword !== 'enum') return false;
  const marks = isMarked && {
    visibility: SymbolVisibility[cursor.next().text === 'local' ? 'VISIBILITY_LOCAL' : 'VISIBILITY_EXPORT'],
  };
  cursor.next();
  const init = { name: cursor.word(`the ${keyword}'s name`), ...marks };
  if (keyword === 'message') {
    const message = cursor.declare(DescriptorProtoSchema, first, init);
    container.messages.push(message);
    cursor.endHead('{', message, first);
    parseMessageBody(cursor, message, container.scope);
  } else {
    const enumeration = cursor.declare(EnumDescriptorProtoSchema, first, init);
    container.enums.push(enumeration);
    cursor.endHead('{', enumeration, first);
    parseEnumBody(cursor, enumeration, container.scope);
  }
  return true;
}
