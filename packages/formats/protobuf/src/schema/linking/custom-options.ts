import type { Registry } from '@bufbuild/protobuf';
import { setOption } from '../set-option';
import { errorIn, qualified, type SourceFile, type WrittenOption } from '../source-file';
import type { FileScope } from './file-scope';

/** A string, which is to be left alone, or the name of an extension within a value. */
const INNER_NAME = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[ ?([\w.]+) \](?= [:{<])/g;

/** The file's custom options with the full names of their extensions, less those that a missing import may declare. */
export function resolveOptions(file: SourceFile, names: FileScope): WrittenOption[] {
  return file.customOptions.flatMap((option) => {
    const scope = qualified(file.proto.package, option.scope);
    const fullName = (name: string): string | undefined => names.find(name, scope, ['extension'])?.name;
    const unknown = option.path.find(({ name, isExtension }) => isExtension && !fullName(name))?.name;
    if (unknown !== undefined) {
      if (names.lacksImports) return [];
      const advice = names.advice(unknown, scope, ['extension']);
      throw errorIn(file, option.line, `no import declares the option (${unknown}).${advice}`);
    }
    const path = option.path.map((part) =>
      part.isExtension ? { ...part, name: fullName(part.name) ?? '' } : part,
    );
    const value = option.value.replace(INNER_NAME, (all, name?: string) =>
      name === undefined ? all : `[${fullName(name) ?? name}]`,
    );
    return { ...option, path, value };
  });
}

export function setOptions(file: SourceFile, options: readonly WrittenOption[], registry: Registry): void {
  for (const option of options) {
    const problem = setOption(option, registry);
    if (problem !== undefined && file.missing.length === 0) throw errorIn(file, option.line, problem);
  }
}
