import {
  bodyMisfits,
  type Direction,
  type Fault,
  type OperationWire,
  type PreparedResponse,
  type Reading,
  type WriteOptions,
} from '@rehearsal/contract';
import {
  Item,
  plainValue,
  ValidationError,
  type Content,
  type Limits,
  type MessagePattern,
  type Violation,
} from '@rehearsal/core';
import { NO_BODY, type WireRequest, type WireResponse } from '@rehearsal/http';
import { checkPartial, type Shape } from '@rehearsal/shapes';
import { messageOf } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import { ADDRESSING_1_0, addressingHeaders, readAddressing } from './addressing';
import { DeclaredFaults } from './declared-faults';
import type { OperationBinding } from './operation-binding';
import { prepareReply } from './prepare-reply';
import { readEnvelope, unreadable, type Envelope } from './read-envelope';
import { readFault } from './read-fault';
import { SoapMessage } from './soap-message';
import { EnvelopeWriter } from './write-envelope';

const ACCEPTED = 202;

export class SoapOperationWire implements OperationWire {
  readonly address: string | undefined;
  readonly request: SoapMessage;
  readonly response: SoapMessage | undefined;
  readonly faults: DeclaredFaults;
  readonly #binding: OperationBinding;
  readonly #limits: Limits;
  readonly #requestWriter: EnvelopeWriter;

  constructor(binding: OperationBinding, schemas: SchemaSet, limits: Limits) {
    const { name, request, response } = binding;
    this.address = binding.address;
    this.request = new SoapMessage(`The ${name} request`, request, schemas);
    this.response = response && new SoapMessage(`The ${name} reply`, response, schemas);
    this.faults = new DeclaredFaults(binding, schemas);
    this.#binding = binding;
    this.#limits = limits;
    this.#requestWriter = new EnvelopeWriter(binding.version, binding.soapAction);
  }

  shape(direction: Direction): Shape | undefined {
    return this[direction]?.body.shape;
  }

  replyHeaderShape(name: string): Shape | undefined {
    return (this.response ?? this.faults.undeclared).headerShape(name);
  }

  faultShape(name: string): Shape | undefined {
    return this.faults.find(name)?.body.shape;
  }

  requestFrom(args: readonly unknown[]): unknown {
    return this.request.fields.fromArguments(this.#binding.name, args);
  }

  patternFrom(args: readonly unknown[]): MessagePattern {
    const body = this.requestFrom(args);
    if (body === undefined) return {};
    const { body: codec } = this.request;
    const isXml = body instanceof Item && body.element !== undefined;
    const violations = isXml ? codec.encode(body).violations : checkPartial(codec.shape, plainValue(body));
    if (violations.length > 0) throw new ValidationError(`The stub for ${this.#binding.name}`, violations);
    return { body };
  }

  misfits({ body, kind, failed }: MessagePattern, direction: Direction): Violation[] {
    const own = this.shape(direction);
    if (direction === 'request') return bodyMisfits(own ? [own] : [], body);
    const isFault = kind === 'fault' || failed === true;
    const mayBeFault = kind !== 'response' && failed !== false;
    return bodyMisfits([...(own && !isFault ? [own] : []), ...(mayBeFault ? [this.faults.shape] : [])], body);
  }

  requestValue(request: Content): unknown {
    return request.body?.value;
  }

  writeRequest(input: unknown, options: WriteOptions = {}): WireRequest {
    const { policy } = this.#binding;
    let content = this.request.encode(input, options.mtom ?? policy.mtom, options);
    if (options.addressing ?? policy.addressing) {
      const route = {
        namespace: policy.addressing ?? ADDRESSING_1_0,
        action: this.request.action,
        to: options.endpoint ?? this.address,
        expectsReply: this.response !== undefined,
      };
      content = {
        ...content,
        headerBlocks: addressingHeaders(route, options.addressing) + content.headerBlocks,
      };
    }
    const { headers, body } = this.#requestWriter.write(content);
    return {
      method: 'POST',
      url: '',
      headers: options.headers ? { ...headers, ...options.headers } : headers,
      body,
    };
  }

  prepareResponse(reply: unknown, options: WriteOptions = {}): PreparedResponse {
    const { response } = this;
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
    return prepareReply(this.#binding, this.faults.reply(fault, options), options);
  }

  readResponse(response: WireResponse): Reading {
    const isSuccess = response.status >= 200 && response.status < 300;
    if (this.response === undefined && isSuccess && response.body.length === 0) return {};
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

  #decodeResponse(envelope: Envelope): Reading {
    const fault = readFault(envelope, this.faults.codecs);
    const { body, soapHeaders, violations } = (this.response ?? this.faults.undeclared).decode(
      envelope,
      fault,
    );
    const correlationIds = readAddressing(envelope.headerBlocks)?.ids;
    return {
      kind: fault ? 'fault' : 'response',
      failed: fault ? true : undefined,
      body,
      soapHeaders,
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
