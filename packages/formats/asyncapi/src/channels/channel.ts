import type {
  ChannelBinding,
  ChannelParameters,
  EventPlace,
  EventReading,
  EventWriteOptions,
  ProtocolFacts,
  WireEvent,
  WrittenEvent,
} from '@rehearsal/contract';
import { ValidationError, type Violation } from '@rehearsal/core';
import { suggest, UsageError } from '@rehearsal/support';
import type { ChannelModel, MessageModel } from '../model/models';
import { openPayload } from '../payloads/other-payloads';
import { ChannelAddress, type Arrival } from './channel-address';
import { headerViolations, readMessage, withCorrelationId, writeMessage } from './event-message';
import { textAt } from './headers';
import { nearestOf, trialOf, type Trial } from './trials';

/** For a channel that lists none. */
export const ANY_MESSAGE: MessageModel = {
  name: undefined,
  aliases: [],
  contentType: undefined,
  payload: openPayload(),
  headers: undefined,
  correlationId: undefined,
  examples: [],
  key: undefined,
};

/** The messages of one direction of an operation, on their channel. */
export class Channel implements ChannelBinding {
  readonly address: string | undefined;
  readonly parameterNames: readonly string[];
  readonly messageNames: readonly string[];
  readonly otherMessageNames: readonly string[];
  readonly messages: readonly MessageModel[];
  readonly place: ChannelAddress;
  readonly amqp: ProtocolFacts['amqp'];
  readonly vhost: string | undefined;
  readonly mqtt: ProtocolFacts['mqtt'];
  readonly kafka: ProtocolFacts['kafka'];
  readonly ws: ProtocolFacts['ws'];

  /** @param subject Such as `the pay event`. */
  constructor(
    model: ChannelModel,
    private readonly subject: string,
  ) {
    const { amqp, mqtt, kafka, ws } = model.bindings;
    this.address = model.address;
    this.place = new ChannelAddress(model, subject);
    this.parameterNames = this.place.names;
    this.messages = model.messages.length > 0 ? model.messages : [ANY_MESSAGE];
    this.messageNames = model.messages.flatMap(({ name }) => name ?? []);
    this.otherMessageNames = model.otherMessageNames ?? [];
    this.amqp = amqp && {
      exchange: amqp.exchange,
      exchangeType: amqp.exchangeType,
      queue: amqp.queue,
      routingKeys: amqp.routingKeys,
    };
    this.vhost = amqp && (amqp.vhost ?? '/');
    [this.mqtt, this.kafka, this.ws] = [mqtt, kafka, ws];
  }

  get hasCorrelationId(): boolean {
    return this.messages.some(({ correlationId }) => correlationId !== undefined);
  }

  get correlationSteps(): readonly string[] | undefined {
    return this.messages.find(({ correlationId }) => correlationId?.part === 'payload')?.correlationId?.steps;
  }

  match(place: EventPlace): ChannelParameters | undefined {
    return this.place.arrivalAt(place)?.parameters;
  }

  topicFor(options?: Parameters<ChannelBinding['topicFor']>[0]): string {
    return this.place.topicFor(options);
  }

  filters(separator: '/' | '.'): readonly string[] {
    return [...new Set(this.place.topics.map((address) => address.filter(separator)))];
  }

  read(event: WireEvent): EventReading {
    return this.readAt(event, this.place.arrivalAt(event));
  }

  readAt(event: WireEvent, arrival: Arrival | undefined): EventReading & Trial {
    const { name } = event;
    const named = name === undefined ? [] : this.messages.filter(({ aliases }) => aliases.includes(name));
    const trials = (named.length > 0 ? named : this.messages).map((model) =>
      trialOf(model, readMessage(model, event), named.length > 0),
    );
    const { model, value, isDecoded, violations, likeness } = nearestOf(trials)[0] as (typeof trials)[number];
    return {
      model,
      message: model.name,
      value,
      isDecoded,
      likeness,
      discrepancies: arrival && this.place.discrepanciesIn(arrival, event.headers, value),
      parameters: arrival?.parameters ?? {},
      violations: arrival?.violations.length ? [...violations, ...arrival.violations] : violations,
      correlationId: model.correlationId && textAt(model.correlationId, event.headers, value),
    };
  }

  /** The message that a value is, or comes nearest to. */
  trialOf(given: unknown, { message, correlationId }: EventWriteOptions = {}): Trial {
    const models = this.messages.filter(({ aliases }) => message === undefined || aliases.includes(message));
    if (models.length === 0)
      throw new UsageError(
        `There is no message "${message}" for ${this.subject}. ${suggest(String(message), this.messageNames)}`,
      );
    const trials = models
      .filter(({ payload }) => payload.refusal === undefined)
      .map((model) => {
        const value = withCorrelationId(model, given, correlationId);
        return trialOf(model, { value, isDecoded: false, violations: model.payload.validate(value) });
      });
    const [nearest] = nearestOf(trials);
    // A value that fits no other message may be the one whose schema we cannot read.
    const refusal = models.find(({ payload }) => payload.refusal)?.payload.refusal;
    if (refusal && nearest?.violations.length !== 0) throw refusal();
    return nearest as Trial;
  }

  write(given: unknown, options: EventWriteOptions = {}): WrittenEvent {
    const { model, value, violations } = this.trialOf(given, options);
    const refuse = (found: readonly Violation[]): void => {
      if (options.validate !== false && found.length > 0)
        throw new ValidationError(this.subject.replace(/^t/, 'T'), found);
    };
    refuse(violations);
    const written = writeMessage(model, value, options);
    refuse(headerViolations(model, { ...options.headers, ...written.headers }));
    return written;
  }
}
