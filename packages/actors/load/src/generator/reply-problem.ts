import {
  decompressedBody,
  headerOf,
  parseMediaType,
  readMultipart,
  type WireResponse,
} from '@rehearsal/http';
import { decodeText, messageOf } from '@rehearsal/support';
import { childElements, parseXml, textOf, type XmlElement } from '@rehearsal/xml';
import type { RequestWork } from './load-job';

const LARGEST_BODY = 256 * 2 ** 20;
const FAULT = Buffer.from('Fault');
const ENVELOPE_END = Buffer.from('Envelope>');

function envelopeOf(response: WireResponse): XmlElement {
  const body = decompressedBody(response, LARGEST_BODY);
  const { type, parameters } = parseMediaType(headerOf(response.headers, 'content-type'));
  if (!type.startsWith('multipart/')) return parseXml(decodeText(body, parameters.get('charset')));
  const parts = readMultipart(body, parameters.get('boundary'));
  const root = parts.find(({ headers }) => headers['content-id'] === parameters.get('start')) ?? parts[0];
  return parseXml(decodeText(root?.body ?? body));
}

function child(parent: XmlElement | undefined, name: string): XmlElement | undefined {
  return parent && childElements(parent).find((element) => element.name === name);
}

function readProblem(response: WireResponse): string | undefined {
  try {
    const envelope = envelopeOf(response);
    if (envelope.name !== 'Envelope') return `the reply is <${envelope.name}>, not a SOAP envelope`;
    const fault = child(child(envelope, 'Body'), 'Fault');
    if (fault?.namespace !== envelope.namespace) return undefined;
    const reason = child(fault, 'faultstring') ?? child(child(fault, 'Reason'), 'Text');
    return `SOAP fault: ${reason ? textOf(reason).trim() : 'no reason given'}`;
  } catch (error) {
    return `the reply is not a SOAP envelope (${messageOf(error)})`;
  }
}

/** Why a reply is a failure, if it is. A whole envelope without the word Fault is not parsed. */
export function replyProblem(response: WireResponse, { reply, okStatuses }: RequestWork): string | undefined {
  const { status, body } = response;
  const isOk = okStatuses?.includes(status) ?? ((status >= 200 && status < 300) || status === 304);
  if (reply === 'any' || (reply === 'optional envelope' && body.length === 0)) {
    return isOk ? undefined : `HTTP ${status}`;
  }
  if (isOk && body.includes(ENVELOPE_END, -32) && !body.includes(FAULT)) return undefined;
  const problem = readProblem(response);
  if (isOk || problem?.startsWith('SOAP fault')) return problem;
  return `HTTP ${status}`;
}
