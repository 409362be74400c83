import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { ContractError, messageOf } from '@rehearsal/support';
import { keepCompiledComments } from './comments';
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
    keepCompiledComments(proto);
    return wellKnownFiles().get(proto.name) ?? compiledFile(proto, source);
  });
}
