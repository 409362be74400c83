import type { AnyDesc } from '@bufbuild/protobuf';
import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';

const COMMENTS = new WeakMap<object, string>();

/** The lists that a path of `SourceCodeInfo` leads through, by their field numbers. */
const LISTS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  'google.protobuf.FileDescriptorProto': { 4: 'messageType', 5: 'enumType', 6: 'service', 7: 'extension' },
  'google.protobuf.DescriptorProto': {
    2: 'field',
    3: 'nestedType',
    4: 'enumType',
    6: 'extension',
    8: 'oneofDecl',
  },
  'google.protobuf.EnumDescriptorProto': { 2: 'value' },
  'google.protobuf.ServiceDescriptorProto': { 2: 'method' },
};

/** The comment above a declaration, or else the one beside it. */
export function commentOf(desc: AnyDesc): string | undefined {
  return COMMENTS.get(desc.proto);
}

/** @param text Without the comment's marks. */
export function keepComment(part: object, text: string | undefined): void {
  const comment = text
    ?.split('\n')
    .map((line) => line.replace(/^ /, '').trimEnd())
    .join('\n')
    .trim();
  if (comment) COMMENTS.set(part, comment);
}

function partAt(part: { $typeName: string } | undefined, path: readonly number[]): object | undefined {
  const [list = 0, index = -1, ...rest] = path;
  if (part === undefined || path.length === 0) return part;
  const lists = part as unknown as Record<string, { $typeName: string }[] | undefined>;
  return partAt(lists[LISTS[part.$typeName]?.[list] ?? '']?.[index], rest);
}

/** For a file that was compiled with its source information. */
export function keepCompiledComments(file: FileDescriptorProto): void {
  for (const { path, leadingComments, trailingComments } of file.sourceCodeInfo?.location ?? []) {
    const comment = leadingComments || trailingComments;
    const part = comment ? partAt(file, path) : undefined;
    if (part) keepComment(part, comment);
  }
}
