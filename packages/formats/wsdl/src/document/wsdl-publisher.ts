import { textResponse, type WireResponse } from '@rehearsal/http';
import { attributeOf, mapChildren, writeXml, XML_NAMESPACE, type XmlElement } from '@rehearsal/xml';
import { standardSchema } from '@rehearsal/xsd';
import { ADDRESSING_1_0, ADDRESSING_2004 } from '../envelope/addressing';
import { isDefinitions } from './parse-document';
import type { WsdlDocuments, XmlDocument } from './wsdl-documents';
import { WSDL_NAMESPACE } from './wsdl-node';

const DOCUMENT_QUERY = /^\/?\?(?:(?:single)?wsdl=?|(?:wsdl|xsd)=(\d+)|standard=(\d+))(?:&|$)/i;
const SCHEMA_REFERENCES = ['import', 'include', 'redefine', 'override'];
/** The built-in schemas that are complete enough to serve, so that other clients need no network for them. */
const SERVED_STANDARDS = [
  XML_NAMESPACE,
  ADDRESSING_1_0,
  ADDRESSING_2004,
  'http://www.w3.org/2005/05/xmlmime',
  'http://www.w3.org/2004/11/xmlmime',
  'http://www.w3.org/2004/08/xop/include',
  'http://ws-i.org/profiles/basic/1.1/xsd',
];

function xmlResponse(root: XmlElement): WireResponse {
  return textResponse(200, `<?xml version="1.0" encoding="UTF-8"?>\n${writeXml(root)}\n`, 'text/xml');
}

function withAttribute(element: XmlElement, name: string, value: string | undefined): XmlElement {
  const attributes = element.attributes.flatMap((attribute) => {
    if (attribute.name !== name || attribute.namespace !== '') return [attribute];
    return value === undefined ? [] : [{ ...attribute, value }];
  });
  return { ...element, attributes };
}

/** A port's `soap:address` or `http:address`, and the WS-Addressing endpoint reference that WCF puts beside it. */
function pointedAt(element: XmlElement, endpoint: string): XmlElement {
  if (element.name === 'address') return withAttribute(element, 'location', endpoint);
  if (element.name === 'Address') return { ...element, children: [endpoint] };
  return mapChildren(element, (child) => pointedAt(child, endpoint));
}

function isAtItsPublisher(schemaImport: XmlElement, location: string): boolean {
  const host = URL.parse(location)?.host;
  return Boolean(host) && host === URL.parse(attributeOf(schemaImport, 'namespace') ?? '')?.host;
}

/** Serves a contract's documents by number, so that no request can name anything else. */
export class WsdlPublisher {
  readonly #documents: WsdlDocuments;
  readonly #implied: readonly XmlElement[];

  /** @param implied The bindings and service that the entry lacks. */
  constructor(documents: WsdlDocuments, implied: readonly XmlElement[]) {
    this.#documents = documents;
    this.#implied = implied;
  }

  publish(url: string, endpoint: string): WireResponse | undefined {
    const asked = DOCUMENT_QUERY.exec(url);
    if (asked?.[2] !== undefined) {
      const standard = standardSchema(SERVED_STANDARDS[Number(asked[2])] ?? '');
      return standard && xmlResponse(standard.root);
    }
    const number = Number(asked?.[1] ?? 0);
    const document = asked ? this.#documents.all[number] : undefined;
    if (document === undefined) return undefined;
    const { root, location } = document;
    const whole = number === 0 ? { ...root, children: [...root.children, ...this.#implied] } : root;
    return xmlResponse(this.#rewrite(whole, location, endpoint));
  }

  #rewrite(element: XmlElement, file: string, endpoint: string): XmlElement {
    const inWsdl = element.namespace === WSDL_NAMESPACE;
    if (inWsdl && element.name === 'port') return pointedAt(element, endpoint);
    if (!SCHEMA_REFERENCES.includes(element.name)) {
      return mapChildren(element, (child) => this.#rewrite(child, file, endpoint));
    }
    const attribute = inWsdl ? 'location' : 'schemaLocation';
    const reference = attributeOf(element, attribute);
    if (reference === undefined) return element;
    const target = this.#documents.imported(reference, file);
    if (target !== undefined) return withAttribute(element, attribute, this.#urlOf(target, endpoint));
    // An import that was never read is of a standard schema.
    const standard = SERVED_STANDARDS.indexOf(attributeOf(element, 'namespace') ?? '');
    if (standard >= 0) return withAttribute(element, attribute, `${endpoint}?standard=${standard}`);
    return isAtItsPublisher(element, reference) ? element : withAttribute(element, attribute, undefined);
  }

  #urlOf(document: XmlDocument, endpoint: string): string {
    const number = this.#documents.all.indexOf(document);
    if (number === 0) return `${endpoint}?wsdl`;
    return `${endpoint}?${isDefinitions(document.root) ? 'wsdl' : 'xsd'}=${number}`;
  }
}
