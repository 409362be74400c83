import type { WsSecurity } from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import { headerOf, parseMediaType, quote, type WireMessage } from '@rehearsal/http';
import { encodeText } from '@rehearsal/support';
import type { Attachments } from './mtom';
import { headerAction } from './soap-action';
import { SOAP_1_1, type SoapVersion } from './soap-version';
import { securityHeader, signed } from './ws-security';

/** The XML that goes inside `Header` and `Body`, and how it is to be sent. */
export interface EnvelopeContent {
  readonly headerBlocks: string;
  readonly body: string;
  /** Present when the message goes as MTOM. */
  readonly attachments?: Attachments | undefined;
  readonly security?: WsSecurity | undefined;
}

export interface Reply {
  readonly status: number;
  /** Undefined for an undeclared fault. */
  readonly action: string | undefined;
  readonly encode: (asMtom: boolean) => EnvelopeContent;
}

function inCharset(xml: string, charset: string | undefined): Buffer {
  if (!charset || /^utf-8$/i.test(charset)) return Buffer.from(xml);
  return encodeText(
    xml.replace('"UTF-8"', () => `"${charset}"`),
    'xml',
    charset,
  );
}

/** Puts envelopes and HTTP headers around content. All that does not vary is worked out once. */
export class EnvelopeWriter {
  readonly #start: string;
  readonly #mediaType: string;
  readonly #headers: Readonly<Record<string, string>>;

  /** @param soapAction Given for requests only. */
  constructor(version: SoapVersion, soapAction?: string) {
    const action = soapAction && headerAction(soapAction);
    const isOld = version === SOAP_1_1;
    const parameter = !isOld && action ? `; action=${quote(action)}` : '';
    this.#start = `<?xml version="1.0" encoding="UTF-8"?><soap:Envelope xmlns:soap="${version.namespace}">`;
    this.#mediaType = version.mediaType + parameter;
    this.#headers = {
      'content-type': `${version.mediaType}; charset=utf-8${parameter}`,
      ...(isOld && action !== undefined && { soapaction: quote(action) }),
    };
  }

  /** @param given Headers of the user's, which win. The envelope is written in their charset. */
  write(content: EnvelopeContent, given?: Headers): WireMessage {
    if (given === undefined) return this.#write(content, undefined);
    const type = content.attachments ? undefined : headerOf(given, 'content-type');
    const { headers, body } = this.#write(content, type && parseMediaType(type).parameters.get('charset'));
    return { headers: { ...headers, ...given }, body };
  }

  #write(
    { headerBlocks, body, attachments, security }: EnvelopeContent,
    charset: string | undefined,
  ): WireMessage {
    const blocks = security ? securityHeader(security) + headerBlocks : headerBlocks;
    const header = blocks === '' ? '' : `<soap:Header>${blocks}</soap:Header>`;
    const xml = `${this.#start}${header}<soap:Body>${body}</soap:Body></soap:Envelope>`;
    const bytes = inCharset(security?.signature ? signed(xml, security.signature) : xml, charset);
    if (attachments === undefined) return { headers: this.#headers, body: bytes };
    const packed = attachments.pack(bytes, this.#mediaType);
    return {
      headers: { ...this.#headers, 'content-type': packed.contentType, 'mime-version': '1.0' },
      body: packed.body,
    };
  }
}
