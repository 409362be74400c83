import type { SourceDocument } from '@rehearsal/contract';
import { isHttpUrl } from '@rehearsal/http';
import { ContractError, LimitError } from '@rehearsal/support';
import { expandedName, parseXml, XmlSyntaxError, type XmlElement } from '@rehearsal/xml';
import { WSDL_NAMESPACE } from './wsdl-node';

const HTML = /^\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html|head|body)[\s>]/i;

/** Tools that add licence headers put them above the XML declaration. */
const LATE_DECLARATION = /^(\s*(?:<!--(?:[^-]|-(?!-))*-->\s*)+)(<\?xml\s[^>]*\?>)/;

function withoutLateDeclaration(text: string): string {
  return text.replace(
    LATE_DECLARATION,
    (_, comments: string, late: string) => comments + late.replace(/./g, ''),
  );
}

export function isSchema({ name, namespace }: XmlElement): boolean {
  return name === 'schema' && /^http:\/\/www\.w3\.org\/[\d/]+\/XMLSchema$/.test(namespace);
}

export function isDefinitions({ name, namespace }: XmlElement): boolean {
  return name === 'definitions' && namespace === WSDL_NAMESPACE;
}

function addressHint(location: string): string {
  return isHttpUrl(location) && !location.includes('?')
    ? ` Most services publish theirs at ${location}?wsdl.`
    : '';
}

/** Says what a document is, when it should have been a WSDL. */
export function notWsdl(root: XmlElement, file: string): ContractError {
  const fail = (problem: string): ContractError => new ContractError(problem, { file, line: root.line });
  if (isSchema(root))
    return fail('is an XML Schema, which has no operations. Give the WSDL that imports it.');
  if (root.name === 'description' && root.namespace.endsWith('/wsdl')) {
    return fail(
      'is WSDL 2.0, which is not supported. Services that offer it usually offer WSDL 1.1 at ?wsdl.',
    );
  }
  const expected = `{${WSDL_NAMESPACE}}definitions`;
  return fail(`is not a WSDL: its root is ${expandedName(root)}, not ${expected}.${addressHint(file)}`);
}

export function parseDocument(source: SourceDocument, maxDepth: number): XmlElement {
  const { location: file } = source;
  if (HTML.test(source.glance)) {
    throw new ContractError(`is an HTML page, not a contract.${addressHint(file)}`, { file });
  }
  try {
    return parseXml(withoutLateDeclaration(source.textAs('xml')), maxDepth);
  } catch (error) {
    if (error instanceof LimitError) throw new LimitError(`${file}: ${error.message}`);
    if (!(error instanceof XmlSyntaxError)) throw error;
    throw new ContractError(`cannot be read as XML: ${error.problem}`, { file, line: error.line });
  }
}
