// Short ways to write schemas. The schema's namespace is urn:a, with the prefix a; others are in urn:b.

export const SCHEMA_PREFIXES = 'xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:a="urn:a" xmlns:b="urn:b"';

/** A schema that declares the element `order`, and the files that it includes or imports. */
export interface Schemas {
  /** The declarations of the main schema, whose elements are qualified. */
  readonly schema: string;
  readonly files?: Readonly<Record<string, string | Buffer>>;
}

export function schemaFile(content: string, namespace = 'urn:a', form = 'qualified'): string {
  const target = namespace && ` targetNamespace="${namespace}"`;
  return `<xs:schema ${SCHEMA_PREFIXES}${target} elementFormDefault="${form}">${content}</xs:schema>`;
}

/** A type without a prefix is a built-in one. */
function typeName(type: string): string {
  return type.includes(':') ? type : `xs:${type}`;
}

export const OPTIONAL = 'minOccurs="0"';
export const MANY = 'minOccurs="0" maxOccurs="unbounded"';

export function element(name: string, type = 'string', more = ''): string {
  return type.startsWith('<')
    ? `<xs:element name="${name}" ${more}>${type}</xs:element>`
    : `<xs:element name="${name}" type="${typeName(type)}" ${more}/>`;
}

export function attribute(name: string, type = 'string', more = ''): string {
  return `<xs:attribute name="${name}" type="${typeName(type)}" ${more}/>`;
}

const tag =
  (name: string) =>
  (content: string | readonly string[], more = ''): string =>
    `<xs:${name} ${more}>${[content].flat().join('')}</xs:${name}>`;

export const sequence = tag('sequence');
export const choice = tag('choice');
export const all = tag('all');
export const complexType = tag('complexType');
export const simpleType = tag('simpleType');

export function extension(base: string, content: string, kind = 'complex', method = 'extension'): string {
  return tag(`${kind}Content`)(tag(method)(content, `base="${typeName(base)}"`));
}

/** An array gives a facet several times. */
export function restriction(
  base: string,
  facets: Readonly<Record<string, string | number | readonly (string | number)[]>>,
): string {
  const written = Object.entries(facets).flatMap(([facet, values]) =>
    [values].flat().map((value) => `<xs:${facet} value="${value}"/>`),
  );
  return tag('restriction')(written, `base="${typeName(base)}"`);
}

/** The element `order`, with this content. */
export function order(...content: string[]): string {
  return element('order', complexType(content));
}

/** The element `order`, with these fields in sequence. */
export function orderOf(...fields: string[]): string {
  return order(sequence(fields));
}

/** An `order` document. `content` may begin with the root's attributes and a `>`. */
export function orderXml(content: string): string {
  const prefixes = `xmlns="urn:a" ${SCHEMA_PREFIXES} xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"`;
  return `<order ${prefixes}${/^ [\w:]+="/.test(content) ? '' : '>'}${content}</order>`;
}
