import type { PreparedResponse, Reading, RequestReading, WriteOptions } from '@rehearsal/contract';
import type { WireResponse } from '@rehearsal/http';
import { ADDRESSING_1_0, addressingHeaders, faultAction, type Addressing } from '../envelope/addressing';
import { EnvelopeWriter, type EnvelopeContent, type Reply } from '../envelope/write-envelope';
import type { OperationBinding } from '../messages/operation-binding';

/** What a reply must know of its request. */
interface Manner extends Reading {
  readonly addressing?: Addressing | undefined;
  readonly isMtom?: boolean | undefined;
}

export type SoapRequestReading = RequestReading & Manner;

/** Encodes a reply now, and follows each request in its use of MTOM and WS-Addressing. */
export function prepareReply(
  { version, policy }: Pick<OperationBinding, 'version' | 'policy'>,
  { status, action, encode }: Reply,
  options: WriteOptions,
): PreparedResponse {
  const writer = new EnvelopeWriter(version);
  const respond = (content: EnvelopeContent): WireResponse => {
    const { headers, body } = writer.write(content, options.headers);
    return { status, headers, body };
  };
  const prepare = (asMtom: boolean): { content: EnvelopeContent; response: WireResponse } => {
    const content = encode(asMtom);
    return { content, response: respond(content) };
  };
  const usuallyMtom = options.mtom ?? policy.mtom;
  const usual = prepare(usuallyMtom);
  let packaged = usuallyMtom ? usual : undefined;

  return ({ addressing, isMtom }: Manner) => {
    const { content, response } = (options.mtom ?? isMtom) ? (packaged ??= prepare(true)) : usual;
    if (!(options.addressing ?? addressing)) return options.security ? respond(content) : response;
    const namespace = addressing?.namespace ?? policy.addressing ?? ADDRESSING_1_0;
    const route = { namespace, action: action ?? faultAction(namespace), relatesTo: addressing?.messageId };
    return respond({
      ...content,
      headerBlocks: addressingHeaders(route, options.addressing) + content.headerBlocks,
    });
  };
}
