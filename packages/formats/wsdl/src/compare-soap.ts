import type { Direction, Findings } from '@rehearsal/contract';
import { expandedName } from '@rehearsal/xml';
import type { BodyCodec } from './messages/body-codec';
import type { BodyBinding } from './messages/operation-binding';
import type { SoapMessage } from './messages/soap-message';
import type { SoapOperation } from './soap-operation';

function elementOf({ firstElement, hasRoot }: BodyCodec): string {
  return firstElement && hasRoot ? expandedName(firstElement) : '(none)';
}

/** Two messages of one element or of typed parts are told apart by their first element. */
function identityOf({ firstElement, name }: BodyCodec): string {
  return firstElement ? expandedName(firstElement) : name;
}

function styleOf({ rpc, encoding }: BodyBinding): string {
  return `${rpc ? 'rpc' : 'document'}/${encoding === undefined ? 'literal' : 'encoded'}`;
}

/** A declared header block is mandatory; one that the receiver does not declare, it ignores. */
function compareHeaders(
  findings: Findings,
  direction: Direction,
  expected: SoapMessage,
  actual: SoapMessage,
): void {
  const [sent, awaited] = direction === 'request' ? [expected, actual] : [actual, expected];
  for (const wanted of awaited.headers) {
    const path = `${direction}.soapHeaders.${wanted.firstElement?.name ?? wanted.name}`;
    const given = sent.headers.find((header) => identityOf(header) === identityOf(wanted));
    const declares = `declares the header ${identityOf(wanted)}`;
    if (direction === 'request') {
      if (given) findings.compare(direction, path, given.shape, wanted.shape, 'xml');
      else findings.addExtra(path, declares);
    } else if (given) findings.compare(direction, path, wanted.shape, given.shape, 'xml');
    else findings.add(path, declares, 'does not');
  }
}

function compareMessages(
  findings: Findings,
  direction: Direction,
  expected: SoapMessage,
  actual: SoapMessage,
): void {
  findings.requireSame(direction, 'the element', elementOf(expected.body), elementOf(actual.body));
  findings.compare(direction, direction, expected.body.shape, actual.body.shape, 'xml');
  compareHeaders(findings, direction, expected, actual);
}

/** A fault is known on the wire by its detail's element, whatever the WSDL calls it. */
function compareFaults(findings: Findings, expected: SoapOperation, actual: SoapOperation): void {
  for (const fault of actual.codecs.response.faults.codecs) {
    const allowed = expected.codecs.response.faults.codecs.find(
      (known) => identityOf(known) === identityOf(fault),
    );
    if (allowed) findings.compare('response', `faults.${allowed.name}`, allowed.shape, fault.shape, 'xml');
    else findings.addExtra(`faults.${fault.name}`, `declares the fault ${identityOf(fault)}`);
  }
}

export function compareSoap(findings: Findings, expected: SoapOperation, actual: SoapOperation): void {
  const [wanted, offered] = [expected.binding, actual.binding];
  findings.requireSame('', 'SOAP', wanted.version.name, offered.version.name);
  if (offered.soapAction !== '') {
    findings.requireSame(
      '',
      'the SOAP action',
      JSON.stringify(wanted.soapAction),
      JSON.stringify(offered.soapAction),
    );
  }
  if (offered.policy.addressing !== undefined) {
    if (offered.policy.addressing !== wanted.policy.addressing)
      findings.addExtra('', 'requires WS-Addressing');
    else findings.requireSame('', 'the WS-Addressing action', wanted.request.action, offered.request.action);
  }
  if (offered.policy.mtom && !wanted.policy.mtom) findings.addExtra('', 'requires MTOM');
  const styles = [styleOf(wanted.request.body), styleOf(offered.request.body)] as const;
  // With another style, every field would differ too.
  if (styles[0] !== styles[1]) return findings.requireSame('', 'the style', ...styles);

  compareMessages(findings, 'request', expected.codecs.request.message, actual.codecs.request.message);
  const [awaited, sent] = [expected.codecs.response.message, actual.codecs.response.message];
  if (awaited && sent) compareMessages(findings, 'response', awaited, sent);
  else if (awaited) findings.add('response', 'has a reply', 'is one-way');
  else if (sent) findings.add('response', 'is one-way', 'has a reply');
  compareFaults(findings, expected, actual);
}
