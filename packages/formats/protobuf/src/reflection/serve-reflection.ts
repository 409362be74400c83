import type { DescExtension, DescFile, FileRegistry } from '@bufbuild/protobuf';
import type { StandardCall } from '@rehearsal/contract';
import { GRPC_CODES, type GrpcCode } from '@rehearsal/http';
import { builtInSchema } from '../schema/built-in';
import { fileBytes } from '../schema/link-files';
import type { ProtoSchema } from '../schema/proto-schema';
import { healthCalls } from './serve-health';

interface Question {
  readonly host?: string;
  readonly file_by_filename?: string;
  readonly file_containing_symbol?: string;
  readonly file_containing_extension?: {
    readonly containing_type: string;
    readonly extension_number: number;
  };
  readonly all_extension_numbers_of_type?: string;
  readonly list_services?: string;
}

/** Every name that the files declare, down to methods, fields and the values of enumerations. */
function* symbolsIn(registry: FileRegistry): Generator<[string, DescFile]> {
  for (const declared of registry) {
    const { typeName, file } = declared;
    yield [typeName, file];
    if (declared.kind === 'extension') continue;
    // An enumeration's values are its siblings.
    const scope = declared.kind === 'enum' ? typeName.slice(0, -declared.name.length) : `${typeName}.`;
    const members =
      declared.kind === 'message'
        ? [...declared.fields, ...declared.oneofs]
        : declared.kind === 'enum'
          ? declared.values
          : declared.methods;
    for (const { name } of members) yield [scope + name, file];
  }
}

function refusal(code: GrpcCode, message: string): object {
  return { error_response: { error_code: GRPC_CODES.indexOf(code), error_message: message } };
}

/** Answers gRPC's server reflection from a contract's files, and from gRPC's own where those lack a name. */
class Reflection {
  readonly #files: ReadonlyMap<string, DescFile>;
  readonly #symbols: ReadonlyMap<string, DescFile>;
  readonly #extensions: readonly DescExtension[];

  constructor(
    registry: FileRegistry,
    private readonly services: readonly string[],
  ) {
    const both = [builtInSchema().registry, registry];
    this.#files = new Map(
      both.flatMap(({ files }) => [...files].map((file) => [file.proto.name, file] as const)),
    );
    // A built-in file is hidden by one of the contract's that has its name.
    const symbols = both.flatMap((one) => [...symbolsIn(one)]);
    this.#symbols = new Map(symbols.filter(([, file]) => this.#files.get(file.proto.name) === file));
    this.#extensions = [...registry].filter((declared) => declared.kind === 'extension');
  }

  answer(question: Question): object {
    const { file_by_filename: name, file_containing_symbol: symbol } = question;
    const { file_containing_extension: extension, all_extension_numbers_of_type: extended } = question;
    if (question.list_services !== undefined)
      return { list_services_response: { service: this.services.map((service) => ({ name: service })) } };
    if (name !== undefined) return this.#withImports(this.#files.get(name), `file ${name}`);
    if (symbol !== undefined) return this.#withImports(this.#symbols.get(symbol), `symbol ${symbol}`);
    if (extension !== undefined) {
      const { containing_type: type, extension_number: number } = extension;
      const found = this.#extensionsOf(type).find((one) => one.number === number);
      return this.#withImports(found?.file, `extension ${number} of ${type}`);
    }
    if (extended === undefined) return refusal('INVALID_ARGUMENT', 'The request asks for nothing.');
    if (!this.#symbols.has(extended)) return refusal('NOT_FOUND', `There is no type ${extended}.`);
    const numbers = this.#extensionsOf(extended).map(({ number }) => number);
    return { all_extension_numbers_response: { base_type_name: extended, extension_number: numbers } };
  }

  #extensionsOf(type: string): DescExtension[] {
    return this.#extensions.filter(({ extendee }) => extendee.typeName === type);
  }

  /** Clients take the first file for the one that they asked for. */
  #withImports(file: DescFile | undefined, subject: string): object {
    if (file === undefined) return refusal('NOT_FOUND', `There is no ${subject}.`);
    const files = new Set([file]);
    for (const { proto } of files)
      for (const name of proto.dependency) files.add(this.#files.get(name) ?? file);
    return { file_descriptor_response: { file_descriptor_proto: [...files].map(fileBytes) } };
  }
}

/** Health, and reflection in both its versions. */
export function standardCallsOf({ registry, services: own }: ProtoSchema): StandardCall[] {
  const standard = builtInSchema().services;
  const services = [...new Set([...own, ...standard].map(({ typeName }) => typeName))];
  let reflection: Reflection | undefined;
  const answer: StandardCall['answer'] = (request) => {
    const question = request as Question;
    const said = (reflection ??= new Reflection(registry, services)).answer(question);
    return { value: { valid_host: question.host, original_request: question, ...said } };
  };
  const versions = standard.filter(({ name }) => name === 'ServerReflection');
  return [
    ...healthCalls(services),
    ...versions.map(({ typeName }) => ({ operation: `${typeName}/ServerReflectionInfo`, answer })),
  ];
}
