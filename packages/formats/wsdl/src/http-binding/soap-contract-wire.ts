import type { ContractWire, Fault, Operation, Reading, RequestReading } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import { headerOf, type WireMessage, type WireRequest, type WireResponse } from '@rehearsal/http';
import { readAddressing } from '../envelope/addressing';
import { readEnvelope, unreadable } from '../envelope/read-envelope';
import { SOAP_1_1, SOAP_1_2, type SoapVersion } from '../envelope/soap-version';
import { writeFault } from '../envelope/write-fault';
import { untypedItem } from '../messages/header-blocks';
import { readFault } from '../messages/read-fault';
import type { SoapOperation } from '../soap-operation';
import { prepareReply, type SoapRequestReading } from './prepare-reply';
import { RequestRouter } from './request-router';
import { withBody } from './with-body';

const NO_POLICY = { mtom: false, addressing: undefined };

export interface WireParts extends Pick<ContractWire, 'publish'> {
  readonly operations: readonly SoapOperation[];
  readonly limits: Limits;
}

export class SoapContractWire implements ContractWire {
  readonly documentUrl = '?wsdl';
  readonly routesByPath = false;
  readonly #parts: WireParts;
  #router: RequestRouter | undefined;

  constructor(parts: WireParts) {
    this.#parts = parts;
  }

  get hasSeveralAddresses(): boolean {
    return new Set(this.#parts.operations.map(({ binding }) => binding.address)).size > 1;
  }

  publish(url: string, endpoint: string): WireResponse | undefined {
    return this.#parts.publish(url, endpoint);
  }

  readRequest(request: WireRequest): RequestReading {
    if (request.method !== 'POST') {
      return {
        ...unreadable(`A SOAP request is a POST, not a ${request.method}. The contract is at ?wsdl.`),
        problemStatus: 405,
      };
    }
    const envelope = readEnvelope(request, this.#parts.limits);
    if (!('version' in envelope)) return envelope;
    return (this.#router ??= new RequestRouter(this.#parts.operations)).read(envelope);
  }

  /** A WSDL's ports may each have a path of their own. */
  readElsewhere(request: WireRequest): RequestReading | undefined {
    return request.method === 'POST' ? this.readRequest({ ...request, url: '' }) : undefined;
  }

  readResponse(response: WireResponse): Reading {
    if (response.body.length === 0) return {};
    const envelope = readEnvelope(response, this.#parts.limits);
    if (!('version' in envelope)) return envelope;
    const fault = readFault(envelope, []);
    const [first = envelope.body] = envelope.content;
    return {
      kind: fault ? 'fault' : 'response',
      failed: fault ? true : undefined,
      body: fault?.item ?? untypedItem(first),
      headerItems: envelope.headerBlocks.map(untypedItem),
      correlationIds: readAddressing(envelope.headerBlocks)?.ids,
      text: envelope.text,
    };
  }

  refuse(request: WireRequest, given: Fault): WireResponse {
    const { code = 'Server', reason = 'The service failed.' } = given;
    // SOAP sets a fault's status by its code; only what never was a SOAP request keeps an HTTP status.
    const status = given.status ?? (code === 'Client' ? given.suggestedStatus : undefined);
    const envelope = readEnvelope(request, this.#parts.limits);
    const isSoap = 'version' in envelope;
    const version = isSoap ? envelope.version : this.#likelyVersion(request);
    const namespace = this.#parts.operations[0]?.binding.namespace ?? '';
    const fault = writeFault(version, { code, reason, detail: '', namespace });
    const reading: SoapRequestReading = {
      addressing: isSoap ? readAddressing(envelope.headerBlocks) : undefined,
    };
    const reply = {
      // SOAP has its own rule for choosing between these two.
      status: status === undefined || status === 400 || status === 500 ? fault.status : status,
      action: undefined,
      encode: () => ({ headerBlocks: '', body: fault.xml }),
    };
    return prepareReply({ version, policy: NO_POLICY }, reply, {})(reading);
  }

  withBody<Wire extends WireMessage>(message: Wire, operation: Operation | undefined, value: unknown): Wire {
    return withBody(message, operation as SoapOperation | undefined, value, this.#parts.limits);
  }

  #likelyVersion({ headers }: WireRequest): SoapVersion {
    const type = headerOf(headers, 'content-type')?.toLowerCase() ?? '';
    const named = [SOAP_1_2, SOAP_1_1].find(({ mediaType }) => type.includes(mediaType));
    return named ?? this.#parts.operations[0]?.binding.version ?? SOAP_1_1;
  }
}
