import { XSI_NAMESPACE } from '@rehearsal/xml';

export const XSD = 'http://www.w3.org/2001/XMLSchema';
export const ENCODING_11 = 'http://schemas.xmlsoap.org/soap/encoding/';
export const ENCODING_12 = 'http://www.w3.org/2003/05/soap-encoding';
export const ENVELOPE_11 = 'http://schemas.xmlsoap.org/soap/envelope/';
export const ENVELOPE_12 = 'http://www.w3.org/2003/05/soap-envelope';
export const XOP = 'http://www.w3.org/2004/08/xop/include';

const DRAFTS = ['http://www.w3.org/1999/XMLSchema', 'http://www.w3.org/2000/10/XMLSchema'];
const DRAFT_INSTANCES = DRAFTS.map((namespace) => `${namespace}-instance`);

/** Old toolkits still write the namespaces of XML Schema's drafts. */
export function isSchemaNamespace(namespace: string): boolean {
  return namespace === XSD || DRAFTS.includes(namespace);
}

export function isInstanceNamespace(namespace: string): boolean {
  return namespace === XSI_NAMESPACE || DRAFT_INSTANCES.includes(namespace);
}

export function isEncodingNamespace(namespace: string): boolean {
  return namespace === ENCODING_11 || namespace === ENCODING_12;
}

export function isEnvelopeNamespace(namespace: string): boolean {
  return namespace === ENVELOPE_11 || namespace === ENVELOPE_12;
}
