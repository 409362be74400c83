import type { DescriptorProto, EnumDescriptorProto } from '@bufbuild/protobuf/wkt';
import { wkt } from '../library';
import { errorIn, type SourceFile } from '../source-file';
import type { Declaration } from './declarations';
import type { Symbols } from './symbols';

interface Member {
  readonly name: string;
  readonly number: number;
}

function checkMembers(file: SourceFile, owner: DescriptorProto | EnumDescriptorProto): void {
  const isMessage = 'field' in owner;
  const members: readonly Member[] = isMessage ? owner.field : owner.value;
  const mayShare = !isMessage && owner.options?.allowAlias;
  const reservedNames = new Set(owner.reservedName);
  const holders = new Map<number, string>();
  for (const member of members) {
    const { name, number } = member;
    const refuse = (why: string): never => {
      throw errorIn(file, member, `${owner.name}.${name} has the number ${number}, ${why}`);
    };
    const holds = ({ start, end }: { start: number; end: number }): boolean =>
      number >= start && number <= end - Number(isMessage);
    if (holders.has(number) && !mayShare)
      refuse(
        `which ${holders.get(number)} has too.${isMessage ? '' : ' Set option allow_alias = true to allow that.'}`,
      );
    if (owner.reservedRange.some(holds)) refuse('which is reserved.');
    if (isMessage && owner.extensionRange.some(holds)) refuse('which is kept for extensions.');
    if (isMessage && holds({ start: 19_000, end: 20_000 }))
      refuse('but protobuf keeps 19000 to 19999 for itself.');
    if (reservedNames.has(name))
      throw errorIn(file, member, `the name ${name} is reserved in ${owner.name}.`);
    holders.set(number, name);
  }
}

function checkJsonNames({ file, proto }: Declaration<'message'>): void {
  if (file.proto.syntax !== 'proto3' || proto.options?.deprecatedLegacyJsonFieldConflicts) return;
  const holders = new Map<string, string>();
  for (const field of proto.field) {
    const other = holders.get(field.jsonName);
    if (other !== undefined)
      throw errorIn(file, field, `${field.name} and ${other} have the same JSON name, ${field.jsonName}.`);
    holders.set(field.jsonName, field.name);
  }
}

function checkFirstValue({ file, proto }: Declaration<'enum'>): void {
  const [first] = proto.value;
  if (first === undefined) throw errorIn(file, proto, `the enumeration ${proto.name} has no values.`);
  const stated = proto.options?.features?.enumType || file.proto.options?.features?.enumType;
  if (file.proto.syntax !== '' && stated !== wkt().FeatureSet_EnumType.CLOSED && first.number !== 0)
    throw errorIn(file, first, `the first value of ${proto.name} must be 0, since that is its default.`);
}

/** A field that is left off the wire reads as 0, in a map and wherever it has no presence. */
function checkEnumField({ file, proto, scope }: Declaration<'field'>, symbols: Symbols): void {
  const type = symbols.find(proto.typeName, '', ['enum']);
  if (type === undefined) return;
  if (file.proto.syntax === 'proto3' && type.file.proto.syntax === '')
    throw errorIn(
      file,
      proto,
      `${type.name} is an enumeration of proto2, which a message of proto3 cannot hold.`,
    );
  if (type.proto.value[0]?.number && symbols.find(scope, '', ['message'])?.proto.options?.mapEntry)
    throw errorIn(file, proto, `the first value of ${type.name} must be 0, since a map holds it.`);
}

function checkExtension({ file, proto }: Declaration<'extension'>, symbols: Symbols): void {
  const extended = symbols.find(proto.extendee, '', ['message']);
  if (!extended?.proto.extensionRange.some(({ start, end }) => proto.number >= start && proto.number < end))
    throw errorIn(file, proto, `${extended?.name} does not keep the number ${proto.number} for extensions.`);
}

/** Two files may extend a message with one number, as long as they are not used together. One file may not. */
function checkExtensionNumbers(extensions: readonly Declaration<'extension'>[]): void {
  const holders = new Map<string, string>();
  for (const { file, proto } of extensions) {
    const use = `${proto.extendee.slice(1)} with the number ${proto.number}`;
    if (holders.has(use))
      throw errorIn(file, proto, `${proto.name} extends ${use}, which ${holders.get(use)} has too.`);
    holders.set(use, proto.name);
  }
}

/** Refuses what would make the bytes or the values of a message ambiguous. */
export function checkFile(file: SourceFile, symbols: Symbols): void {
  const declarations = symbols.of(file);
  for (const declaration of declarations) {
    if (declaration.kind === 'message' || declaration.kind === 'enum') checkMembers(file, declaration.proto);
    if (declaration.kind === 'message') checkJsonNames(declaration);
    if (declaration.kind === 'enum') checkFirstValue(declaration);
    if (declaration.kind === 'field') checkEnumField(declaration, symbols);
    if (declaration.kind === 'extension') checkExtension(declaration, symbols);
  }
  checkExtensionNumbers(declarations.filter((declaration) => declaration.kind === 'extension'));
}
