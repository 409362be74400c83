import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { ContractError, messageOf } from '@rehearsal/support';
import { keepCompiledComments } from './comments';
import { mendDescriptor } from './mend-descriptor';
import { compiledFile, type SourceFile } from './source-file';
import { wellKnownFiles } from './well-known-files';

/** The files that `decode` gives, each once, and with ours in place of the well-known ones. */
export function compiledFiles(decode: () => FileDescriptorProto[], source: string): SourceFile[] {
  let protos: FileDescriptorProto[];
  try {
    protos = decode();
  } catch (error) {
    throw new ContractError(`has descriptors that are cut or damaged: ${messageOf(error)}`, { file: source });
  }
  return [...new Map(protos.map((proto) => [proto.name, proto])).values()].map((proto) => {
    const wellKnown = wellKnownFiles().get(proto.name);
    if (wellKnown) return wellKnown;
    keepCompiledComments(proto);
    const file = compiledFile(proto, source);
    mendDescriptor(file);
    return file;
  });
}
