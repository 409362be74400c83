import type { WsSecurity } from '@rehearsal/contract';
import { quote, type WireMessage } from '@rehearsal/http';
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

  write({ headerBlocks, body, attachments, security }: EnvelopeContent): WireMessage {
    const blocks = security ? securityHeader(security) + headerBlocks : headerBlocks;
    const header = blocks === '' ? '' : `<soap:Header>${blocks}</soap:Header>`;
    const xml = `${this.#start}${header}<soap:Body>${body}</soap:Body></soap:Envelope>`;
    const bytes = Buffer.from(security?.signature ? signed(xml, security.signature) : xml);
    if (attachments === undefined) return { headers: this.#headers, body: bytes };
    const packed = attachments.pack(bytes, this.#mediaType);
    return {
      headers: { ...this.#headers, 'content-type': packed.contentType, 'mime-version': '1.0' },
      body: packed.body,
    };
  }
}
