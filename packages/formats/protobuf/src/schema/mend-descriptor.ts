import type { DescriptorProto, FieldDescriptorProto, FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { lazy } from '@rehearsal/support';
import { core, labels, types, wkt } from './library';
import { declarationsOf, typesUsedBy, type Declaration } from './linking/declarations';
import { entryNameOf, type SourceFile } from './source-file';
import { wellKnownFiles } from './well-known-files';

// protobufjs, and so grpc-js, describes types in ways that no compiler would. A compiler's descriptors stay as they are.

/** The file of each well-known type. */
const wellKnownHomes = lazy(() => {
  const declarations = [...wellKnownFiles().values()].flatMap(declarationsOf);
  return new Map(declarations.map(({ name, file }) => [name, file.proto.name]));
});

function dropWellKnownTypes(proto: FileDescriptorProto): void {
  const isOwn = ({ name }: { name: string }): boolean => !wellKnownHomes().has(`${proto.package}.${name}`);
  proto.messageType = proto.messageType.filter(isOwn);
  proto.enumType = proto.enumType.filter(isOwn);
}

function nameMapEntries({ field: fields, nestedType }: DescriptorProto): void {
  const entries = new Map(nestedType.flatMap((type) => (type.options?.mapEntry ? [[type.name, type]] : [])));
  for (const field of fields) {
    const name = field.typeName.split('.').at(-1) ?? '';
    const entry = field.label === labels().REPEATED ? entries.get(name) : undefined;
    const isMisnamed =
      name.toLowerCase() === field.name.replaceAll('_', '').toLowerCase() ||
      name.toLowerCase() === field.name.toLowerCase();
    if (entry && isMisnamed) entry.name = field.typeName = entryNameOf(field.name);
  }
}

/** Marks the oneofs that only stand for `optional`, and puts them last. */
function markOptionalFields(message: DescriptorProto): void {
  const { field: fields, oneofDecl } = message;
  const memberLists = oneofDecl.map((): FieldDescriptorProto[] => []);
  for (const field of fields)
    if (Object.hasOwn(field, 'oneofIndex')) memberLists[field.oneofIndex]?.push(field);
  const groups = oneofDecl.map((oneof, index) => {
    const members = memberLists[index] ?? [];
    const [only] = members.length === 1 ? members : [];
    if (only && !only.jsonName && oneof.name === `_${only.name}`) only.proto3Optional = true;
    return { oneof, members, rank: Number(only?.proto3Optional ?? false) };
  });
  message.oneofDecl = groups
    .sort((left, right) => left.rank - right.rank)
    .map(({ oneof, members }, index) => {
      for (const member of members) member.oneofIndex = index;
      return oneof;
    });
}

function mendMessage(message: DescriptorProto, isProto3: boolean): void {
  // An extension is listed once more as a field, under its full name.
  message.field = message.field.filter(({ name }) => !name.startsWith('.'));
  for (const range of [...message.reservedRange, ...message.extensionRange])
    range.end = Math.max(range.end, range.start + 1);
  nameMapEntries(message);
  if (isProto3) markOptionalFields(message);
}

function needsProto2({ kind, proto }: Declaration): boolean {
  if (kind === 'enum') return (proto.value[0]?.number ?? 0) !== 0;
  if (kind === 'message') return proto.extensionRange.length > 0;
  if (kind !== 'field') return false;
  return proto.defaultValue !== '' || proto.type === types().GROUP || proto.label === labels().REQUIRED;
}

export function mendDescriptor(file: SourceFile): void {
  const { proto } = file;
  dropWellKnownTypes(proto);
  const declarations = declarationsOf(file);
  if (proto.syntax === 'proto3' && declarations.some(needsProto2))
    core().clearField(proto, wkt().FileDescriptorProtoSchema.field.syntax);
  for (const declaration of declarations) {
    if (declaration.kind === 'message') mendMessage(declaration.proto, proto.syntax === 'proto3');
    for (const type of typesUsedBy(declaration)) {
      const home = wellKnownHomes().get(type.replace(/^\./, ''));
      if (home !== undefined && !proto.dependency.includes(home)) proto.dependency.push(home);
    }
  }
}
