import type { ChannelBinding, Operation } from '@rehearsal/contract';
import type { Headers } from '@rehearsal/core';
import type { BrokerEvent } from '../broker-event';
import { openEvent, placeOf, type OpeningRules } from '../recording/open-event';
import { bindingOf } from './channel-names';
import type { EventContracts } from './event-contracts';
import { judgeEvent } from './event-judge';

export interface ExpectedAnswer {
  readonly topic: string;
  readonly id: string | undefined;
}

/** What the contract says of the answer to one request. */
export interface DeclaredAnswer {
  readonly operation: Operation;
  readonly channel: ChannelBinding;
  readonly topic: string | undefined;
  /** The request's, from where its message keeps it. */
  readonly id: string | undefined;
}

/** A request that has no correlation id is answered with its message id as one. */
export function correlationIdOf(headers: Headers): string | undefined {
  const id = headers['correlation-id'] ?? (headers['reply-to'] && headers['message-id']);
  return typeof id === 'string' && id !== '' ? id : undefined;
}

export function replyToOf({ 'reply-to': topic }: Headers): string | undefined {
  return typeof topic === 'string' && topic !== '' ? topic : undefined;
}

/** Says what ties an answer to its request: the protocol's own headers, or else the contract. */
export class Replies {
  #known: { readonly for: unknown; readonly asking: readonly Operation[] } = { for: undefined, asking: [] };

  constructor(private readonly rules: OpeningRules & { readonly contracts: EventContracts }) {}

  expectedBy(request: BrokerEvent): ExpectedAnswer | undefined {
    const declared = this.declaredFor(request);
    const topic = replyToOf(request.headers) ?? declared?.topic;
    if (topic === undefined) return undefined;
    const isRepeated = declared?.channel.hasCorrelationId;
    return { topic, id: (isRepeated ? declared.id : undefined) ?? correlationIdOf(request.headers) };
  }

  /** On a channel that carries both, an event may repeat a request's id and yet be a message of its own. */
  isRequest(event: BrokerEvent): boolean {
    const { documents } = this.rules.contracts;
    if (documents === undefined || this.#asking.length === 0) return false;
    const place = placeOf(event, this.rules.dialect);
    if (documents.operationsAt(place).length === 0) return false;
    const replying = this.rules.contracts.singleDocuments.filter(({ operations }) =>
      operations.some((one) => bindingOf(one).response?.match(place)),
    );
    if (replying.length === 0) return false;
    const { wire, cloudEvent } = openEvent(event, this.rules);
    return replying.every((document) =>
      judgeEvent(document, wire, cloudEvent)?.matches.every(
        ({ direction, violations, likeness }) =>
          direction === 'request' &&
          violations.length === 0 &&
          (likeness().isNamed || likeness().fields.length > 0),
      ),
    );
  }

  idIn(answer: BrokerEvent): string | undefined {
    const place = placeOf(answer, this.rules.dialect);
    const channels = this.#asking.flatMap((operation) => bindingOf(operation).response ?? []);
    const own = channels.filter((channel) => channel.match(place));
    // A request may name any address for its answer.
    const possible = (own.length > 0 ? own : channels).filter(({ hasCorrelationId }) => hasCorrelationId);
    const wire = possible.length > 0 ? openEvent(answer, this.rules).wire : undefined;
    const readings = wire ? possible.map((channel) => channel.read(wire)) : [];
    const nearest = readings
      .filter(({ correlationId }) => correlationId !== undefined)
      .sort((one, other) => one.violations.length - other.violations.length)[0];
    return nearest?.correlationId ?? correlationIdOf(answer.headers);
  }

  /** Reads the payload only if an operation with a reply is on the event's channel. */
  declaredFor(request: BrokerEvent): DeclaredAnswer | undefined {
    const { documents } = this.rules.contracts;
    if (documents === undefined || this.#asking.length === 0) return undefined;
    const place = placeOf(request, this.rules.dialect);
    if (!documents.operationsAt(place).some((one) => bindingOf(one).response)) return undefined;
    const { wire, cloudEvent } = openEvent(request, this.rules);
    const verdict = judgeEvent(documents, wire, cloudEvent);
    for (const { operation, direction } of verdict?.matches ?? []) {
      const binding = bindingOf(operation);
      if (binding.response === undefined || direction !== 'request') continue;
      const topic = binding.replyAddress(wire);
      return { operation, channel: binding.response, topic, id: verdict?.correlationId };
    }
    return undefined;
  }

  get #asking(): readonly Operation[] {
    const { documents } = this.rules.contracts;
    if (this.#known.for !== documents)
      this.#known = {
        for: documents,
        asking: documents?.operations.filter((one) => bindingOf(one).response) ?? [],
      };
    return this.#known.asking;
  }
}
