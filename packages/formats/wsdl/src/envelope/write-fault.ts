import { escapeAttribute, isXmlName, xmlText } from '@rehearsal/xml';
import { SOAP_1_1, type SoapVersion } from './soap-version';

/** SOAP's own codes, by either version's name. */
const STANDARD_CODES = [
  { '1.1': 'Client', '1.2': 'Sender' },
  { '1.1': 'Server', '1.2': 'Receiver' },
  { '1.1': 'VersionMismatch', '1.2': 'VersionMismatch' },
  { '1.1': 'MustUnderstand', '1.2': 'MustUnderstand' },
  { '1.1': 'DataEncodingUnknown', '1.2': 'DataEncodingUnknown' },
];

export interface FaultContent {
  /** A standard code, perhaps refined as in `Client.Authentication`; or the service's own, perhaps `{namespace}name`. */
  readonly code: string;
  readonly reason: string;
  /** The XML inside the detail element. */
  readonly detail: string;
  /** Qualifies the service's own codes. */
  readonly namespace: string;
}

function ownCode(tag: string, code: string, serviceNamespace: string): string {
  const [, namespace = serviceNamespace, name = code] = /^\{(.*)\}(.+)$/.exec(code) ?? [];
  if (namespace === '' || !isXmlName(name)) return `<${tag}>${xmlText(name)}</${tag}>`;
  return `<${tag} xmlns:code="${escapeAttribute(namespace)}">code:${name}</${tag}>`;
}

/** The `Fault` element, and the HTTP status that goes with it. */
export function writeFault(version: SoapVersion, fault: FaultContent): { xml: string; status: number } {
  const code = fault.code.replace(/^[\w.-]+:/, '');
  const [head = '', ...refinements] = code.split('.');
  const standard = STANDARD_CODES.find((names) => Object.values(names).includes(head))?.[version.name];
  const reason = xmlText(fault.reason);

  if (version === SOAP_1_1) {
    const faultcode = standard
      ? `<faultcode>soap:${xmlText([standard, ...refinements].join('.'))}</faultcode>`
      : ownCode('faultcode', code, fault.namespace);
    const detail = fault.detail && `<detail>${fault.detail}</detail>`;
    return {
      status: 500,
      xml: `<soap:Fault>${faultcode}<faultstring>${reason}</faultstring>${detail}</soap:Fault>`,
    };
  }
  // SOAP 1.2 allows only its own codes at the top.
  const subcodes = (standard ? refinements : [code]).reduceRight(
    (inner, subcode) =>
      `<soap:Subcode>${ownCode('soap:Value', subcode, fault.namespace)}${inner}</soap:Subcode>`,
    '',
  );
  const content =
    `<soap:Code><soap:Value>soap:${standard ?? 'Receiver'}</soap:Value>${subcodes}</soap:Code>` +
    `<soap:Reason><soap:Text xml:lang="en">${reason}</soap:Text></soap:Reason>` +
    (fault.detail && `<soap:Detail>${fault.detail}</soap:Detail>`);
  return { status: standard === 'Sender' ? 400 : 500, xml: `<soap:Fault>${content}</soap:Fault>` };
}
