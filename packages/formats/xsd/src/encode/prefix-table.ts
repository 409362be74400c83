import { XML_NAMESPACE, XSI_NAMESPACE } from '@rehearsal/xml';
import { ENCODING_11, ENCODING_12, XOP, XSD } from '../schema/namespaces';

/** The prefix of each namespace that a contract knows. It never depends on which messages were written before. */
export function prefixTable(namespaces: readonly string[]): ReadonlyMap<string, string> {
  return new Map([
    ...namespaces.filter(Boolean).map((namespace, index) => [namespace, `ns${index + 1}`] as const),
    [XML_NAMESPACE, 'xml'],
    [XSI_NAMESPACE, 'xsi'],
    [XSD, 'xsd'],
    [ENCODING_11, 'soapenc'],
    [ENCODING_12, 'enc'],
    [XOP, 'xop'],
  ]);
}
