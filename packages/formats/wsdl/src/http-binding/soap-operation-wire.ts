import type {
  Fault,
  OperationWire,
  PreparedResponse,
  Reading,
  ReplyCheck,
  WriteOptions,
} from '@rehearsal/contract';
import { ValidationError, type Content, type Limits, type Message } from '@rehearsal/core';
import { NO_BODY, type WireRequest, type WireResponse } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import { ADDRESSING_1_0, addressingHeaders, readAddressing } from '../envelope/addressing';
import { readEnvelope, unreadable, type Envelope } from '../envelope/read-envelope';
import { EnvelopeWriter } from '../envelope/write-envelope';
import { FORMAT_NAME } from '../format-name';
import type { OperationBinding } from '../messages/operation-binding';
import { readFault } from '../messages/read-fault';
import type { SoapCodecs, SoapResponseCodec } from '../messages/soap-codecs';
import type { SoapMessage } from '../messages/soap-message';
import { prepareReply } from './prepare-reply';
import { replay } from './replay';

const ACCEPTED = 202;

export class SoapOperationWire implements OperationWire {
  readonly address: string | undefined;
  readonly succeedsByRedirect = false;
  readonly replyCheck: ReplyCheck;
  readonly #binding: OperationBinding;
  readonly #request: SoapMessage;
  readonly #response: SoapResponseCodec;
  readonly #limits: Limits;
  readonly #requestWriter: EnvelopeWriter;

  constructor(binding: OperationBinding, codecs: SoapCodecs, limits: Limits) {
    this.address = binding.address;
    this.replyCheck = { format: FORMAT_NAME, mayBeEmpty: binding.response === undefined };
    this.#binding = binding;
    this.#request = codecs.request.message;
    this.#response = codecs.response;
    this.#limits = limits;
    this.#requestWriter = new EnvelopeWriter(binding.version, binding.soapAction);
  }

  requestValue(request: Content): unknown {
    return request.body?.value;
  }

  writeRequest(input: unknown, options: WriteOptions = {}): WireRequest {
    const { policy } = this.#binding;
    let content = this.#request.encode(input, options.mtom ?? policy.mtom, options);
    if (options.addressing ?? policy.addressing) {
      const route = {
        namespace: policy.addressing ?? ADDRESSING_1_0,
        action: this.#request.action,
        to: options.endpoint ?? this.address,
        expectsReply: this.#response.message !== undefined,
      };
      content = {
        ...content,
        headerBlocks: addressingHeaders(route, options.addressing) + content.headerBlocks,
      };
    }
    const { headers, body } = this.#requestWriter.write(content, options.headers);
    return { method: 'POST', url: '', headers, body };
  }

  prepareResponse(reply: unknown, options: WriteOptions = {}): PreparedResponse {
    const response = this.#response.message;
    if (response === undefined) return this.#acknowledgement(reply, options);
    const input = response.fields.fromReply(reply);
    return prepareReply(
      this.#binding,
      {
        status: options.status ?? 200,
        action: response.action,
        encode: (asMtom) => response.encode(input, asMtom, options),
      },
      options,
    );
  }

  prepareFault(fault: Fault, options: WriteOptions = {}): PreparedResponse {
    return prepareReply(this.#binding, this.#response.faults.reply(fault, options), options);
  }

  readResponse(response: WireResponse): Reading {
    const isSuccess = response.status >= 200 && response.status < 300;
    if (this.#response.message === undefined && isSuccess && response.body.length === 0) return {};
    const envelope = readEnvelope(response, this.#limits);
    if (!('version' in envelope)) return envelope;
    try {
      const reading = this.#decodeResponse(envelope);
      if (isSuccess || reading.kind === 'fault') return reading;
      return {
        ...reading,
        ...unreadable(
          `HTTP ${response.status} came with a SOAP envelope that holds no fault.`,
          envelope.text,
        ),
      };
    } catch (error) {
      return unreadable(messageOf(error), envelope.text, error);
    }
  }

  replay(recorded: Message, request: Reading): WireResponse {
    return replay(this, this.#response, recorded)(request);
  }

  #decodeResponse(envelope: Envelope): Reading {
    const fault = readFault(envelope, this.#response.faults.codecs);
    const { body, headerItems, violations } = this.#response.messageOrFault.decode(envelope, fault);
    const correlationIds = readAddressing(envelope.headerBlocks)?.ids;
    return {
      kind: fault ? 'fault' : 'response',
      failed: fault ? true : undefined,
      body,
      headerItems,
      violations,
      correlationIds,
      text: envelope.text,
    };
  }

  #acknowledgement(
    reply: unknown,
    { validate, status = ACCEPTED, headers = {} }: WriteOptions,
  ): PreparedResponse {
    if (reply !== undefined && validate !== false) {
      const message = 'the operation is one-way, so it has no reply';
      throw new ValidationError(`The ${this.#binding.name} reply`, [{ path: '', message }]);
    }
    const response = { status, headers, body: NO_BODY };
    return () => response;
  }
}
