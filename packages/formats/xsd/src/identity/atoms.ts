import type { NamespaceScope } from '@rehearsal/xml';
import { ANY_SIMPLE_TYPE, STRING } from '../schema/built-in-types';
import type { SimpleType } from '../schema/components';
import { Invalid, simpleCodec } from '../simple/simple-codec';
import type { TypedNode } from './typed-tree';

/** One value of an atomic type. A list has several. */
export interface Atom {
  readonly builtIn: string;
  readonly value: unknown;
  /** The same for all values that XML Schema takes as equal, such as the int 01 and the decimal 1.0. */
  readonly key: string;
}

function primitiveOf(type: SimpleType): SimpleType {
  if (type === ANY_SIMPLE_TYPE) return STRING;
  return type.base?.kind === 'simple' && type.base !== ANY_SIMPLE_TYPE ? primitiveOf(type.base) : type;
}

function atomsIn(type: SimpleType, text: string, scope: NamespaceScope | undefined): Atom[] {
  const { variety } = type;
  if (variety.kind === 'list')
    return (text.match(/[^ \t\n\r]+/g) ?? []).flatMap((item) => atomsIn(variety.item, item, scope));
  if (variety.kind === 'union') {
    const member = variety.members.find(
      (option) => !(simpleCodec(option).read(text, scope) instanceof Invalid),
    );
    return atomsIn(member ?? STRING, text, scope);
  }
  const codec = simpleCodec(type);
  const value = codec.read(text, scope);
  if (value instanceof Invalid) return [{ builtIn: '', value: value.attempt, key: `invalid ${text}` }];
  const canonical =
    codec.primitive?.canonical?.(value) ?? (Buffer.isBuffer(value) ? value.toString('hex') : String(value));
  return [
    { builtIn: variety.builtIn, value, key: `${primitiveOf(type).name?.name ?? 'string'} ${canonical}` },
  ];
}

export function atomsOf({ type = STRING, text, element }: TypedNode): Atom[] {
  return text === undefined ? [] : atomsIn(type, text, element.scope);
}

/** Whether any value of the type could be an `ID` or an `IDREF`. */
export function mayIdentify({ variety }: SimpleType): boolean {
  if (variety.kind === 'atomic') return variety.builtIn === 'ID' || variety.builtIn === 'IDREF';
  return variety.kind === 'list' ? mayIdentify(variety.item) : variety.members.some(mayIdentify);
}

/** The plain value of a node's text. */
export function valueOf({ type = STRING, text = '', element }: TypedNode): unknown {
  const value = simpleCodec(type).read(text, element.scope);
  return value instanceof Invalid ? value.attempt : value;
}
