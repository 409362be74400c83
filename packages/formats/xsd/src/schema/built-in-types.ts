import type { AnyType, Facets, SimpleType, Type } from './components';
import { XSD } from './namespaces';

export const ANY_TYPE: AnyType = {
  kind: 'any',
  name: { namespace: XSD, name: 'anyType' },
  base: undefined,
  derivation: 'restriction',
};

export const COLLAPSED: Facets = { whiteSpace: 'collapse', patterns: [] };

const types = new Map<string, Type>([['anyType', ANY_TYPE]]);

function define(name: string, base: Type, facets: Partial<Facets> = {}): SimpleType {
  const type: SimpleType = {
    kind: 'simple',
    name: { namespace: XSD, name },
    base,
    derivation: 'restriction',
    variety: { kind: 'atomic', builtIn: name },
    facets: { ...(base.kind === 'simple' ? base.facets : COLLAPSED), ...facets },
  };
  types.set(name, type);
  return type;
}

function range(lower: bigint | undefined, upper?: bigint): Partial<Facets> {
  return {
    ...(lower !== undefined && { lower: { text: String(lower), excluded: false } }),
    ...(upper !== undefined && { upper: { text: String(upper), excluded: false } }),
  };
}

export const ANY_SIMPLE_TYPE = define('anySimpleType', ANY_TYPE, { whiteSpace: 'preserve' });
export const STRING = define('string', ANY_SIMPLE_TYPE);
export const BOOLEAN = define('boolean', ANY_SIMPLE_TYPE, COLLAPSED);

const token = define('token', define('normalizedString', STRING, { whiteSpace: 'replace' }), COLLAPSED);
const ncName = define('NCName', define('Name', token));
define('language', token);
define('ID', ncName);
const lists = {
  NMTOKENS: define('NMTOKEN', token),
  IDREFS: define('IDREF', ncName),
  ENTITIES: define('ENTITY', ncName),
};
for (const [name, item] of Object.entries(lists)) {
  const type = define(name, ANY_SIMPLE_TYPE, { ...COLLAPSED, minLength: 1 });
  types.set(name, { ...type, variety: { kind: 'list', item } });
}

const OTHER_PRIMITIVES = `float double duration dateTime time date gYearMonth gYear gMonthDay gDay gMonth
  hexBinary base64Binary anyURI QName NOTATION`;
for (const name of OTHER_PRIMITIVES.split(/\s+/)) define(name, ANY_SIMPLE_TYPE, COLLAPSED);

const integer = define('integer', define('decimal', ANY_SIMPLE_TYPE, COLLAPSED));
define('negativeInteger', define('nonPositiveInteger', integer, range(undefined, 0n)), range(undefined, -1n));
let signed = integer;
let unsigned = define('nonNegativeInteger', integer, range(0n));
define('positiveInteger', unsigned, range(1n));
for (const [name, bits] of Object.entries({ Long: 64n, Int: 32n, Short: 16n, Byte: 8n })) {
  signed = define(name.toLowerCase(), signed, range(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n));
  unsigned = define(`unsigned${name}`, unsigned, range(0n, 2n ** bits - 1n));
}

/** Names from the drafts of XML Schema, and from SOAP encoding. */
const FORMER_NAMES = new Map([
  ['ur-type', 'anyType'],
  ['timeInstant', 'dateTime'],
  ['timeDuration', 'duration'],
  ['uriReference', 'anyURI'],
  ['binary', 'base64Binary'],
  ['base64', 'base64Binary'],
  ['CDATA', 'normalizedString'],
]);

export function builtInType(name: string): Type | undefined {
  return types.get(FORMER_NAMES.get(name) ?? name);
}

export function builtInTypeNames(): string[] {
  return [...types.keys()];
}
