import type {
  DescriptorProto,
  EnumDescriptorProto,
  EnumValueDescriptorProto,
  FieldDescriptorProto,
  MethodDescriptorProto,
  OneofDescriptorProto,
  ServiceDescriptorProto,
} from '@bufbuild/protobuf/wkt';
import { qualified, type SourceFile } from '../source-file';

interface Parts {
  message: DescriptorProto;
  enum: EnumDescriptorProto;
  'enum value': EnumValueDescriptorProto;
  field: FieldDescriptorProto;
  extension: FieldDescriptorProto;
  oneof: OneofDescriptorProto;
  service: ServiceDescriptorProto;
  method: MethodDescriptorProto;
}

export type Kind = keyof Parts;

export type Declaration<Of extends Kind = Kind> = {
  [One in Of]: {
    readonly kind: One;
    readonly proto: Parts[One];
    readonly scope: string;
    /** With its scope. */
    readonly name: string;
    readonly file: SourceFile;
  };
}[Of];

/** All that a file gives a name. */
export function declarationsOf(file: SourceFile): Declaration[] {
  const found: Declaration[] = [];
  const add = <One extends Kind>(kind: One, scope: string, parts: readonly Parts[One][]): void => {
    for (const proto of parts)
      found.push({ kind, proto, scope, name: qualified(scope, proto.name), file } as Declaration);
  };
  const addTypes = (scope: string, messages: DescriptorProto[], enums: EnumDescriptorProto[]): void => {
    add('message', scope, messages);
    add('enum', scope, enums);
    // A value is named beside its enumeration, not within it.
    for (const { value } of enums) add('enum value', scope, value);
    for (const message of messages) {
      const inner = qualified(scope, message.name);
      add('field', inner, message.field);
      add('oneof', inner, message.oneofDecl);
      add('extension', inner, message.extension);
      addTypes(inner, message.nestedType, message.enumType);
    }
  };
  const { package: scope, messageType, enumType, extension, service } = file.proto;
  addTypes(scope, messageType, enumType);
  add('extension', scope, extension);
  add('service', scope, service);
  for (const { name, method } of service) add('method', qualified(scope, name), method);
  return found;
}

/** The names of the messages and enumerations that it refers to itself. */
export function typesUsedBy({ kind, proto }: Declaration): string[] {
  if (kind === 'method') return [proto.inputType, proto.outputType];
  return kind === 'field' || kind === 'extension' ? [proto.typeName, proto.extendee].filter(Boolean) : [];
}
