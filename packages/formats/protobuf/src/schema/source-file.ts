import type { DescMessage, Message } from '@bufbuild/protobuf';
import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { ContractError } from '@rehearsal/support';

/** A part of a descriptor that can have options. */
export type OptionHolder = Message & { options?: Message | undefined };

/** An option as it is written. */
export interface WrittenOption {
  readonly holder: OptionHolder;
  /** Such as `FieldOptions`. */
  readonly schema: DescMessage;
  /** Where the names of extensions are looked for, without the package. */
  readonly scope: string;
  readonly path: readonly { readonly name: string; readonly isExtension: boolean }[];
  /** In protobuf's text format. */
  readonly value: string;
  readonly line: number;
}

export interface MissingImport {
  readonly name: string;
  readonly line: number | undefined;
  readonly searched: readonly string[];
}

/** One file before it is linked. */
export interface SourceFile {
  readonly proto: FileDescriptorProto;
  /** For errors. */
  readonly location: string;
  /** A compiler has checked the others, and a built-in one is shared, so it must not be changed. */
  readonly origin: 'text' | 'descriptor' | 'built-in';
  readonly importLines: readonly number[];
  /** The options that cannot be read before the files are linked. */
  readonly customOptions: readonly WrittenOption[];
  readonly missing: MissingImport[];
}

export const SCALARS = [
  'double',
  'float',
  'bool',
  'string',
  'bytes',
  ...['int', 'uint', 'sint', 'fixed', 'sfixed'].flatMap((name) => [`${name}32`, `${name}64`]),
];

/** The line of each part of a descriptor that was parsed from text. */
export const LINES = new WeakMap<object, number>();

export function compiledFile(
  proto: FileDescriptorProto,
  location: string,
  origin: SourceFile['origin'] = 'descriptor',
): SourceFile {
  return { proto, location, origin, importLines: [], customOptions: [], missing: [] };
}

/** @param at A line, or a part of the file's descriptor. */
export function errorIn(file: SourceFile, at: object | number | undefined, problem: string): ContractError {
  const line = typeof at === 'object' ? LINES.get(at) : at;
  const within = file.origin === 'descriptor' ? `in ${file.proto.name}, ` : '';
  return new ContractError(within + problem, { file: file.location, line });
}

export function qualified(scope: string, name: string): string {
  return scope === '' || name === '' ? scope + name : `${scope}.${name}`;
}

export function jsonNameOf(name: string): string {
  return name.replace(/_+(.?)/g, (_, letter: string) => letter.toUpperCase());
}

/** The name of the message that holds one entry of a map field. */
export function entryNameOf(fieldName: string): string {
  return `${jsonNameOf(`_${fieldName}`)}Entry`;
}
