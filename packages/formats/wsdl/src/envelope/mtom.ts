import { unescape } from 'node:querystring';
import {
  headerOf,
  parseMediaType,
  quote,
  readMultipart,
  writeMultipart,
  type WireMessage,
} from '@rehearsal/http';
import { ProtocolError } from '@rehearsal/support';

const XOP_TYPE = 'application/xop+xml';
const ROOT_ID = '<envelope@rehearsal>';

/** Collects the binary content of one outgoing message. */
export class Attachments {
  readonly #parts: WireMessage[] = [];

  readonly attach = (bytes: Buffer): string => {
    const id = `part${this.#parts.length + 1}@rehearsal`;
    this.#parts.push(mimePart('application/octet-stream', `<${id}>`, bytes));
    return `cid:${id}`;
  };

  /** @param envelopeType The media type that the envelope would have by itself. */
  pack(envelope: Buffer, envelopeType: string): { contentType: string; body: Buffer } {
    const type = quote(envelopeType);
    const root = mimePart(`${XOP_TYPE}; charset=utf-8; type=${type}`, ROOT_ID, envelope);
    const { boundary, body } = writeMultipart([root, ...this.#parts]);
    const parameters = `type="${XOP_TYPE}"; boundary="${boundary}"; start="${ROOT_ID}"; start-info=${type}`;
    return { contentType: `multipart/related; ${parameters}`, body };
  }
}

function mimePart(type: string, id: string, body: Buffer): WireMessage {
  return { headers: { 'Content-Type': type, 'Content-Transfer-Encoding': 'binary', 'Content-ID': id }, body };
}

function bareId(id = ''): string {
  return id.trim().replace(/^<|>$/g, '');
}

export interface MimePackage {
  readonly root: Buffer;
  readonly charset: string | undefined;
  readonly action: string | undefined;
  /** False for the older SOAP with Attachments, whose envelope is plain XML. */
  readonly isXop: boolean;
  readonly attachment: (url: string) => Buffer | undefined;
}

/** Splits a `multipart/related` body, given the parameters of its media type. Throws `ProtocolError`. */
export function unpackMtom(bytes: Buffer, parameters: ReadonlyMap<string, string>): MimePackage {
  const parts = readMultipart(bytes, parameters.get('boundary'));
  const byId = new Map(parts.map((part) => [bareId(headerOf(part.headers, 'content-id')), part]));
  const start = parameters.get('start');
  const root = (start ? byId.get(bareId(start)) : undefined) ?? parts[0];
  if (root === undefined) throw new ProtocolError('The multipart body has no parts.');
  const rootType = parseMediaType(headerOf(root.headers, 'content-type'));
  const envelopeTypes = [parameters.get('start-info'), rootType.parameters.get('type')].map((type) =>
    parseMediaType(type),
  );
  return {
    root: root.body,
    charset: rootType.parameters.get('charset'),
    action: [...envelopeTypes, rootType].map((type) => type.parameters.get('action')).find(Boolean),
    isXop: rootType.type === XOP_TYPE,
    attachment(url) {
      const id = url.trim().replace(/^cid:/i, '');
      return (byId.get(unescape(id)) ?? byId.get(id))?.body;
    },
  };
}
