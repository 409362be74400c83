import type {
  FileDescriptorProto,
  MethodDescriptorProto,
  ServiceDescriptorProto,
} from '@bufbuild/protobuf/wkt';
import { suggest } from '@rehearsal/support';
import { core, wkt } from '../library';
import type { SourceFile } from '../source-file';
import { Cursor } from './cursor';
import { takeOption } from './parse-options';
import { takeType } from './parse-types';

const VERSIONS = { syntax: ['proto2', 'proto3'], edition: ['2023', '2024'] };

function parseSyntax(cursor: Cursor, proto: FileDescriptorProto): void {
  const keyword = (['syntax', 'edition'] as const).find((word) => cursor.take(word));
  if (keyword === undefined) return;
  const { line } = cursor.expect('=');
  const version = cursor.bytes(`the ${keyword}`).toString();
  if (!VERSIONS[keyword].includes(version))
    cursor.fail(
      `the ${keyword} "${version}" is not known. Expected ${VERSIONS[keyword].join(' or ')}.`,
      line,
    );
  cursor.expect(';');
  if (keyword === 'edition') proto.edition = wkt().Edition[`EDITION_${version as '2023'}`];
  if (version !== 'proto2') proto.syntax = cursor.syntax = keyword === 'edition' ? 'editions' : 'proto3';
}

function parseSide(cursor: Cursor): { streams: true | undefined; type: string } {
  cursor.expect('(');
  const streams = (!cursor.at(')', 1) && cursor.take('stream')) || undefined;
  const type = cursor.dottedName("a message's name");
  cursor.expect(')');
  return { streams, type };
}

function parseMethod(cursor: Cursor, scope: string): MethodDescriptorProto {
  const { MethodDescriptorProtoSchema, MethodOptionsSchema: schema } = wkt();
  const first = cursor.expect('rpc');
  const name = cursor.word("a method's name");
  const input = parseSide(cursor);
  cursor.expect('returns');
  const output = parseSide(cursor);
  const holder = cursor.declare(MethodDescriptorProtoSchema, first, {
    name,
    inputType: input.type,
    outputType: output.type,
    clientStreaming: input.streams,
    serverStreaming: output.streams,
  });
  const hasBody = cursor.at('{');
  cursor.endHead(hasBody ? '{' : ';', holder, first);
  if (hasBody) {
    holder.options = core().create(schema);
    cursor.block(() => takeOption(cursor, { holder, schema, scope }) || cursor.expected('"option" or "}"'));
  }
  return holder;
}

function parseService(cursor: Cursor): ServiceDescriptorProto {
  const { ServiceDescriptorProtoSchema, ServiceOptionsSchema: schema } = wkt();
  const first = cursor.next();
  const holder = cursor.declare(ServiceDescriptorProtoSchema, first, {
    name: cursor.word("a service's name"),
  });
  cursor.endHead('{', holder, first);
  cursor.block(() => {
    if (!takeOption(cursor, { holder, schema, scope: '' }))
      holder.method.push(parseMethod(cursor, holder.name));
  });
  return holder;
}

function parseImport(cursor: Cursor, proto: FileDescriptorProto): void {
  const kind = ['public', 'weak', 'option'].find((word) => cursor.take(word));
  const index = proto.dependency.push(cursor.bytes("a file's name").toString()) - 1;
  if (kind === 'public') proto.publicDependency.push(index);
  if (kind === 'weak') proto.weakDependency.push(index);
  cursor.expect(';');
}

function parsePackage(cursor: Cursor, proto: FileDescriptorProto): void {
  if (proto.package !== '') cursor.fail('a file can have only one package.');
  if (cursor.at('.')) cursor.expected("the package's name");
  proto.package = cursor.dottedName("the package's name");
  cursor.expect(';');
}

function refuseStatement(cursor: Cursor): never {
  const { kind, text } = cursor.peek();
  if (Object.hasOwn(VERSIONS, text)) cursor.fail(`"${text}" must be the first statement of the file.`);
  if (kind !== 'word') cursor.expected('a declaration, such as a message or a service');
  const known = ['message', 'enum', 'service', 'extend', 'import', 'package', 'option', 'syntax', 'edition'];
  return cursor.fail(`a declaration cannot start with "${text}". ${suggest(text, known)}`);
}

/** The descriptor of one `.proto` file, with no name yet, and with the names of types as they are written. */
export function parseFile(text: string, location: string): SourceFile {
  const cursor = new Cursor(text, location);
  const proto = core().create(wkt().FileDescriptorProtoSchema);
  const container = {
    scope: '',
    messages: proto.messageType,
    enums: proto.enumType,
    extensions: proto.extension,
  };
  const target = { holder: proto, schema: wkt().FileOptionsSchema, scope: '' };
  const importLines: number[] = [];
  parseSyntax(cursor, proto);
  while (cursor.peek().kind !== 'end') {
    if (cursor.take(';') || takeType(cursor, container) || takeOption(cursor, target)) continue;
    if (cursor.at('service')) proto.service.push(parseService(cursor));
    else if (cursor.take('package')) parsePackage(cursor, proto);
    else if (cursor.at('import')) {
      importLines.push(cursor.next().line);
      parseImport(cursor, proto);
    } else refuseStatement(cursor);
  }
  return { proto, location, origin: 'text', importLines, customOptions: cursor.customOptions, missing: [] };
}
