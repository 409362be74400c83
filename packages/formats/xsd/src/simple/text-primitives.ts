import { types } from 'node:util';
import { expandedName, resolvePrefix, type QualifiedName } from '@rehearsal/xml';
import { NAME_REST, NAME_START, NC_NAME } from './name-characters';
import type { Primitive } from './primitive';

export function printString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function text(expected: string, form?: Pick<RegExp, 'test'>): Primitive {
  return {
    expected,
    parse: (written) => (form?.test(written) === false ? undefined : written),
    print: printString,
  };
}

/** The inverse of `expandedName`. */
export function splitExpandedName(key: string): QualifiedName {
  const end = key.startsWith('{') ? key.lastIndexOf('}') : -1;
  return { namespace: end < 0 ? '' : key.slice(1, end), name: key.slice(end + 1) };
}

const qualifiedName: Primitive = {
  expected: 'a qualified name, which is "{namespace}name" in a plain value and has a declared prefix in XML',
  parse(written, scope) {
    const colon = written.indexOf(':');
    const namespace = colon === 0 ? undefined : resolvePrefix(scope, written.slice(0, Math.max(colon, 0)));
    const name = written.slice(colon + 1);
    return namespace === undefined || !NC_NAME.test(name) ? undefined : expandedName({ namespace, name });
  },
  print(value, prefixes) {
    if (typeof value !== 'string') return undefined;
    const { namespace, name } = splitExpandedName(value);
    return NC_NAME.test(name) ? prefixes.qualify(namespace, name) : undefined;
  },
};

function asBuffer(value: unknown): Buffer | undefined {
  return types.isUint8Array(value)
    ? Buffer.from(value.buffer, value.byteOffset, value.byteLength)
    : undefined;
}

const base64: Primitive = {
  expected: 'bytes (a Buffer, or base64 text)',
  parse(written) {
    const packed = written.replaceAll(' ', '');
    const bytes = Buffer.from(packed, 'base64');
    // Node skips what it cannot read, so only writing the bytes again shows that the text was sound.
    return bytes.toString('base64') === packed ? bytes : undefined;
  },
  print: (value) => asBuffer(value)?.toString('base64') ?? printString(value),
};

const hex: Primitive = {
  expected: 'bytes (a Buffer, or pairs of hexadecimal digits)',
  parse: (written) =>
    written.length % 2 === 0 && !/[^\da-f]/i.test(written) ? Buffer.from(written, 'hex') : undefined,
  print: (value) => asBuffer(value)?.toString('hex').toUpperCase() ?? printString(value),
  respell: (written) => [written.toLowerCase()],
};

const boolean: Primitive = {
  expected: 'true or false',
  parse: (written) =>
    written === 'true' || written === '1' ? true : written === 'false' || written === '0' ? false : undefined,
  print: (value) => (typeof value === 'boolean' ? String(value) : undefined),
  respell: (written) => [written === 'true' ? '1' : '0'],
};

const uri: Primitive = {
  // Almost anything can be escaped into a URI, but for a stray %, a second # or a colon after no scheme.
  ...text('a URI', {
    test: (written) => !/%(?![\da-f]{2})|#[^#]*#|^(?![a-z][a-z\d+.-]*:)[^/?#:]*:/i.test(written),
  }),
  print: (value) => (value instanceof URL ? value.href : printString(value)),
};

const anySimple: Primitive = {
  ...text('a string, a number or a boolean'),
  print: (value) =>
    ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : undefined,
};

const string = text('a string');
const ncName = text('an XML name with no colon', NC_NAME);

export const TEXT_PRIMITIVES: Readonly<Record<string, Primitive>> = {
  anySimpleType: anySimple,
  string,
  normalizedString: string,
  token: string,
  language: text('a language tag such as "en-GB"', /^[a-z]{1,8}(-[a-z\d]{1,8})*$/i),
  Name: text('an XML name', new RegExp(`^[:${NAME_START}][${NAME_REST}:]*$`, 'u')),
  NMTOKEN: text('a name token, with no spaces', new RegExp(`^[${NAME_REST}:]+$`, 'u')),
  NCName: ncName,
  ID: ncName,
  IDREF: ncName,
  ENTITY: ncName,
  anyURI: uri,
  QName: qualifiedName,
  NOTATION: qualifiedName,
  boolean,
  base64Binary: base64,
  hexBinary: hex,
};
