import type { FileDescriptorProto } from '@bufbuild/protobuf/wkt';
import { core, wkt } from '../library';
import { qualified, type SourceFile } from '../source-file';
import { declarationsOf, typesUsedBy } from './declarations';

/** Each file after those that it imports; undefined if they form a cycle. */
export function importsFirst(files: readonly FileDescriptorProto[]): FileDescriptorProto[] | undefined {
  const named = new Map(files.map((file) => [file.name, file]));
  const [entered, ordered] = [new Set<FileDescriptorProto>(), new Set<FileDescriptorProto>()];
  const place = (file: FileDescriptorProto | undefined): boolean => {
    if (file === undefined || ordered.has(file)) return true;
    if (entered.has(file)) return false;
    entered.add(file);
    return file.dependency.every((name) => place(named.get(name))) && Boolean(ordered.add(file));
  };
  return files.every(place) ? [...ordered] : undefined;
}

/** A declaration at the top of a file, with all that is nested in it. */
interface Unit {
  readonly file: SourceFile;
  readonly uses: string[];
  /** How many times the longest chain of its types goes from one file to another. */
  layer: number;
}

const LISTS = ['messageType', 'enumType', 'extension', 'service'] as const;

/** The unit of every name. */
function unitsOf(files: readonly SourceFile[]): Map<string, Unit> {
  const units = new Map<string, Unit>();
  for (const declaration of files.flatMap(declarationsOf)) {
    const { file, scope, name } = declaration;
    const unit = (scope === file.proto.package ? undefined : units.get(`.${scope}`)) ?? {
      file,
      uses: [],
      layer: 0,
    };
    if (!units.has(`.${name}`)) units.set(`.${name}`, unit);
    unit.uses.push(...typesUsedBy(declaration));
  }
  return units;
}

function assignLayers(units: ReadonlyMap<string, Unit>): void {
  const all = new Set(units.values());
  // Layers that go on rising belong to a true cycle, which the order of the files then shows.
  for (let round = 0, hasRisen = true; hasRisen && round <= all.size; round++) {
    hasRisen = false;
    for (const unit of all) {
      for (const used of unit.uses.flatMap((name) => units.get(name) ?? [])) {
        const least = used.layer + Number(used.file !== unit.file);
        hasRisen ||= least > unit.layer;
        unit.layer = Math.max(unit.layer, least);
      }
    }
  }
}

function partName({ file, layer }: Unit): string {
  const { name } = file.proto;
  return file.origin === 'built-in' || layer === 0 ? name : name.replace(/(\.proto)?$/, `.${layer}.proto`);
}

/**
 * protobufjs describes each package as one file, so files may need each other where the real ones did not. This parts
 * them again. The names of their types must be full ones.
 */
export function inLayers(files: readonly SourceFile[]): FileDescriptorProto[] {
  const units = unitsOf(files);
  assignLayers(units);
  const parts = new Map<string, FileDescriptorProto>();
  for (const { proto, origin } of files) {
    if (origin === 'built-in') parts.set(proto.name, proto);
    for (const list of origin === 'built-in' ? [] : LISTS) {
      for (const member of proto[list]) {
        const unit = units.get(`.${qualified(proto.package, member.name)}`) as Unit;
        const name = partName(unit);
        const { syntax, edition, options } = proto;
        const init = { name, package: proto.package, syntax, edition: edition || undefined, options };
        const part = parts.get(name) ?? core().create(wkt().FileDescriptorProtoSchema, init);
        const needed = unit.uses.map((type) => partName(units.get(type) as Unit));
        part.dependency = [...new Set([...part.dependency, ...needed])].filter((other) => other !== name);
        (part[list] as object[]).push(member);
        parts.set(name, part);
      }
    }
  }
  return [...parts.values()];
}
