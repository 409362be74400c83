import type { Reading } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { bodyTooLarge, decompressedBody, headerOf, parseMediaType, type WireMessage } from '@rehearsal/http';
import {
  decodeText,
  EncodingError,
  LimitError,
  messageOf,
  ProtocolError,
  searchableText,
} from '@rehearsal/support';
import { childElements, expandedName, parseXml, XmlSyntaxError, type XmlElement } from '@rehearsal/xml';
import type { DecodeOptions } from '@rehearsal/xsd';
import { unpackMtom } from './mtom';
import { SOAP_VERSIONS, type SoapVersion } from './soap-version';

/** A SOAP message taken apart, before the contract has been asked what it means. */
export interface Envelope extends DecodeOptions {
  readonly version: SoapVersion;
  readonly headerBlocks: readonly XmlElement[];
  readonly body: XmlElement;
  /** The children of `body`. */
  readonly content: readonly XmlElement[];
  /** From the `SOAPAction` header or the media type. */
  readonly action: string | undefined;
  readonly isMtom: boolean;
  readonly text: string;
}

export type Unreadable = Reading & { readonly problem: string; readonly matched?: undefined };

export function unreadable(problem: string, text?: string, cause?: unknown): Unreadable {
  const limitError = cause instanceof LimitError ? cause : undefined;
  return { problem, violations: [{ path: '', message: problem }], text, limitError };
}

function versionOf(root: XmlElement): SoapVersion {
  const version = SOAP_VERSIONS.find(({ namespace }) => namespace === root.namespace);
  if (version !== undefined && root.name === 'Envelope') return version;
  throw new ProtocolError(
    `The body is XML, but its root is ${expandedName(root)}, not a SOAP 1.1 or 1.2 Envelope.`,
  );
}

function explain(error: unknown, text = ''): string {
  if (/^\s*<(!doctype\s+html|html)[\s>]/i.test(text)) return 'The body is an HTML page, not a SOAP envelope.';
  if (error instanceof EncodingError) return `The body ${error.problem}`;
  return error instanceof XmlSyntaxError
    ? `The body is not a SOAP envelope: ${error.message}`
    : messageOf(error);
}

/** Undoes compression, MIME packaging and the charset, and finds the header blocks and the body. Never throws. */
export function readEnvelope(
  message: WireMessage,
  { maxBodyBytes, maxDepth }: Limits,
): Envelope | Unreadable {
  if (message.body.length === 0) return unreadable('The body is empty; expected a SOAP envelope.');
  let xml: Buffer | undefined;
  let text: string | undefined;
  try {
    if (message.body.length > maxBodyBytes) throw bodyTooLarge(maxBodyBytes);
    const bytes = decompressedBody(message, maxBodyBytes);
    const { type, parameters } = parseMediaType(headerOf(message.headers, 'content-type'));
    const mtom = type === 'multipart/related' ? unpackMtom(bytes, parameters) : undefined;
    xml = mtom?.root ?? bytes;
    text = decodeText(xml, 'xml', mtom ? mtom.charset : parameters.get('charset'));

    const root = parseXml(text, maxDepth);
    const version = versionOf(root);
    const sections = childElements(root).filter(({ namespace }) => namespace === version.namespace);
    const header = sections.find(({ name }) => name === 'Header');
    const body = sections.find(({ name }) => name === 'Body');
    if (body === undefined) throw new ProtocolError('The SOAP envelope has no Body.');
    const action = parameters.get('action') ?? mtom?.action ?? headerOf(message.headers, 'soapaction');
    return {
      version,
      headerBlocks: header ? childElements(header) : [],
      body,
      content: childElements(body),
      action: action?.startsWith('"') ? action.slice(1, -1) : action,
      isMtom: mtom?.isXop ?? false,
      attachment: mtom?.attachment,
      text,
    };
  } catch (error) {
    text ??= xml && searchableText(xml);
    return unreadable(explain(error, text), text, error);
  }
}
