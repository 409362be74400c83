import type { DescFile } from '@bufbuild/protobuf';
import { ContractError } from '@rehearsal/support';
import { builtInFiles } from './built-in';
import { compiledFiles } from './compiled-files';
import { core, wkt } from './library';
import { link, renameImports } from './linking/link';
import type { ProtoSchema } from './proto-schema';

/** Links serialized `FileDescriptorProto`s, in any order, as a server's reflection gives them. */
export function schemaOfFiles(
  files: readonly Uint8Array[],
  serviceNames: readonly string[],
  source: string,
): ProtoSchema {
  const given = compiledFiles(
    () => files.map((bytes) => core().fromBinary(wkt().FileDescriptorProtoSchema, bytes)),
    source,
  );
  const standIns = given.flatMap(({ proto }) => proto.dependency.flatMap(builtInFiles));
  const named = new Map([...standIns, ...given].map((file) => [file.proto.name, file]));
  for (const file of given.filter(({ origin }) => origin !== 'built-in')) {
    const { dependency } = file.proto;
    for (const name of dependency)
      if (!named.has(name)) file.missing.push({ name, line: undefined, searched: [] });
    renameImports(
      file,
      dependency.map((name) => named.get(name)?.proto.name),
    );
  }
  const registry = link([...named.values()], source);
  const services = serviceNames.map((name) => {
    const service = registry.getService(name);
    if (service) return service;
    throw new ContractError(`lists the service ${name}, but does not describe it.`, { file: source });
  });
  return { source, registry, services };
}

/** A file's serialized `FileDescriptorProto`, as reflection serves it. */
export function fileBytes(file: DescFile): Uint8Array {
  return core().toBinary(wkt().FileDescriptorProtoSchema, file.proto);
}
