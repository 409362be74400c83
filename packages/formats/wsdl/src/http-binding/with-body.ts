import { replaceBody } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import type { WireMessage } from '@rehearsal/http';
import { ProtocolError } from '@rehearsal/support';
import { writeXml } from '@rehearsal/xml';
import { readEnvelope, type Envelope } from '../envelope/read-envelope';
import { EnvelopeWriter, type EnvelopeContent } from '../envelope/write-envelope';
import type { FaultValue } from '../messages/fault-value';
import { readFault } from '../messages/read-fault';
import type { SoapOperation } from '../soap-operation';

const UNCHECKED = { validate: false };

function encodeBody(
  envelope: Envelope,
  isRequest: boolean,
  { codecs: { request, response } }: SoapOperation,
  value: unknown,
): EnvelopeContent {
  if (!isRequest && readFault(envelope, []) !== undefined) {
    const { code, subcodes = [], ...fault } = value as FaultValue;
    return response.faults
      .reply({ ...fault, code: [code, ...subcodes].join('.') }, UNCHECKED)
      .encode(envelope.isMtom);
  }
  const message = isRequest ? request.message : response.messageOrFault;
  return message.encode(value, envelope.isMtom, UNCHECKED);
}

/** The same message, header blocks and all, with another value in its body. */
export function withBody<Wire extends WireMessage>(
  message: Wire,
  operation: SoapOperation | undefined,
  value: unknown,
  limits: Limits,
): Wire {
  const envelope = readEnvelope(message, limits);
  if (!('version' in envelope)) throw new ProtocolError(`The message cannot be altered. ${envelope.problem}`);
  if (operation === undefined)
    throw new ProtocolError('The message cannot be altered: it is of no operation in the contract.');
  const isRequest = 'method' in message;
  const written = new EnvelopeWriter(envelope.version, isRequest ? envelope.action : undefined).write({
    ...encodeBody(envelope, isRequest, operation, value),
    headerBlocks: envelope.headerBlocks.map((block) => writeXml(block)).join(''),
  });
  return replaceBody(message, written);
}
