import type { FileRegistry } from '@bufbuild/protobuf';
import { ContractError, messageOf } from '@rehearsal/support';
import { core, wkt } from '../library';
import type { SourceFile } from '../source-file';
import { checkFile } from './check-file';
import { resolveOptions, setOptions } from './custom-options';
import { FileScope } from './file-scope';
import { importsFirst, inLayers } from './file-order';
import { resolveTypes } from './resolve-types';
import { Symbols } from './symbols';

/** Gives each import of a file its final name. One with none is left out, so that others can link the file too. */
export function renameImports({ proto }: SourceFile, names: readonly (string | undefined)[]): void {
  const kept = [...new Set(names)].filter((name) => name !== undefined);
  const moved = (indexes: number[]): number[] =>
    [...new Set(indexes.map((index) => kept.indexOf(names[index] ?? '')))].filter((index) => index >= 0);
  proto.dependency = kept;
  proto.publicDependency = moved(proto.publicDependency);
  proto.weakDependency = moved(proto.weakDependency);
}

function registryOf(files: readonly SourceFile[], source: string): FileRegistry {
  const protos = files.map(({ proto }) => proto);
  const file = importsFirst(protos) ?? importsFirst(inLayers(files));
  if (file === undefined)
    throw new ContractError('has files whose types need each other, which protobuf does not allow.', {
      file: source,
    });
  try {
    return core().createFileRegistry(core().create(wkt().FileDescriptorSetSchema, { file }));
  } catch (error) {
    throw new ContractError(`has a descriptor that is not valid: ${messageOf(error)}`, { file: source });
  }
}

/** Checks files that have their names and all that they import, and joins them. */
export function link(files: readonly SourceFile[], source: string): FileRegistry {
  const named = new Map(files.map((file) => [file.proto.name, file]));
  const symbols = new Symbols(files);
  const resolved = files
    .filter(({ origin }) => origin !== 'built-in')
    .map((file) => {
      const scope = new FileScope(file, symbols, named);
      for (const declaration of symbols.of(file)) resolveTypes(declaration, scope);
      if (file.origin === 'text') checkFile(file, symbols);
      return { file, options: resolveOptions(file, scope) };
    });
  const registry = registryOf(files, source);
  for (const { file, options } of resolved) setOptions(file, options, registry);
  return registry;
}
