import type { DescFile, DescService, FileRegistry } from '@bufbuild/protobuf';
import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { ContractError, suggest } from '@rehearsal/support';
import { compiledFiles } from './compiled-files';
import { declaresService, detectSchema, isDescriptorSet } from './detect-schema';
import { FileGatherer } from './file-gatherer';
import { core, wkt } from './library';
import { link } from './linking/link';
import type { ProtoSchema } from './proto-schema';
import type { SourceFile } from './source-file';

export { detectSchema, SCHEMA_FILE_NAME } from './detect-schema';

/** The field in which `buf build` says more of a file. It starts with whether the file is only imported. */
const BUF_EXTENSION = 8042;

function filesOfSet({ bytes, location }: SourceDocument): SourceFile[] {
  return compiledFiles(() => core().fromBinary(wkt().FileDescriptorSetSchema, bytes).file, location);
}

/** protoc does not say which files of a set it was asked for. Google's and gRPC's own are taken to be imports. */
function isOnlyImported({ name, $unknown }: FileDescriptorProto, imported: ReadonlySet<string>): boolean {
  const note = $unknown?.find(({ no }) => no === BUF_EXTENSION)?.data;
  if (note) return note[1] === 8 && note[2] === 1;
  return imported.has(name) && /^(google|grpc)\//.test(name);
}

async function gather(entry: SourceDocument, gatherer: FileGatherer): Promise<SourceFile[]> {
  if (!isDescriptorSet(entry)) return [await gatherer.addEntry(entry)];
  const files = filesOfSet(entry);
  const imported = new Set(files.flatMap(({ proto }) => proto.dependency));
  await gatherer.addCompiled(files);
  return files.filter(({ proto }) => !isOnlyImported(proto, imported));
}

/** A file with no service of its own may gather others with `import public`. */
function servicesOf(file: DescFile | undefined): DescService[] {
  if (file === undefined || file.services.length > 0) return file?.services ?? [];
  return file.proto.publicDependency.flatMap((index) => servicesOf(file.dependencies[index]));
}

function serviceNamed(
  name: string,
  offered: DescService[],
  registry: FileRegistry,
  file: string,
): DescService {
  const all = [...registry.files].flatMap(({ services }) => services);
  const isMeant = (service: DescService): boolean => service.name === name;
  const exact = registry.getService(name);
  const [found, ...others] = exact ? [exact] : (offered.some(isMeant) ? offered : all).filter(isMeant);
  if (found && others.length === 0) return found;
  const known = all.map((service) => (name.includes('.') ? service.typeName : service.name));
  const problem = found
    ? `has several services "${name}". Name one of: ${[found, ...others].map((one) => one.typeName).join(', ')}.`
    : `has no service "${name}". ${suggest(name, known)}`;
  throw new ContractError(problem, { file });
}

/** Reads a `.proto` file or a descriptor set, with its imports. */
export async function loadSchema(entry: SourceDocument, reader: ImportReader): Promise<ProtoSchema> {
  const { location } = entry;
  const { fragment } = reader;
  const gatherer = new FileGatherer(reader);
  const own = await gather(entry, gatherer);
  const registry = link(gatherer.files, location);
  const services = [...new Set(own.flatMap(({ proto }) => servicesOf(registry.getFile(proto.name))))];
  if (fragment !== undefined) {
    const service = serviceNamed(fragment, services, registry, location);
    return { source: `${location}#${fragment}`, registry, services: [service] };
  }
  if (services.length > 0) return { source: location, registry, services };
  const problem = 'declares no service. Give the file that has the service, which may import this one.';
  throw new ContractError(problem, { file: location });
}

/** Whether it is a contract by itself, by having a service. */
export function isWholeSchema(document: SourceDocument): boolean {
  if (!isDescriptorSet(document)) return detectSchema(document) === 'certain' && declaresService(document);
  try {
    return filesOfSet(document).some(({ proto }) => proto.service.length > 0);
  } catch {
    return false;
  }
}
