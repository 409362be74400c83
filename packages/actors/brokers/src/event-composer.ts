import { newTraceparent, ValidationError, type Message, type Trace } from '@rehearsal/core';
import { formatValue, UsageError } from '@rehearsal/support';
import type { BrokerEvent, EventOptions } from './broker-event';
import type { PublishOptions } from './broker-options';
import { eventRecord } from './recording/event-record';
import { correlationIdOf, toPayload } from './recording/payloads';
import type { Switchboard } from './switchboard';
import { checkSize } from './taps/check-size';

/** An event as a test or a stub gives it. */
export interface EventOutline {
  /** Undefined for the one on which its cause asked to be answered. */
  readonly topic: string | undefined;
  readonly payload: unknown;
  readonly options: PublishOptions;
}

/** The request or event that a mock is answering. */
export interface Cause {
  readonly message: Message;
  readonly event?: BrokerEvent | undefined;
}

const NOBODY = { role: undefined, service: undefined };

/** Makes the events that tests and mocks publish. */
export class EventComposer {
  constructor(
    private readonly board: Switchboard,
    private readonly trace: Trace,
    private readonly maxBodyBytes: number,
  ) {}

  /** Where there are headers, an event carries on the conversation of its cause, or else starts one. */
  compose(outline: EventOutline, cause: Cause | undefined): BrokerEvent {
    const { adapter } = this.board;
    const { topic, options: routing } = this.#route(outline, cause);
    const bytes = this.bytesOf(outline, topic);
    const options = { ...routing, ...outline.options };
    const event = adapter.compose(topic, bytes, options);
    if (!adapter.carriesHeaders) return event;

    const inherited = cause ? cause.message.headers.traceparent : newTraceparent();
    const hasOwn = eventRecord(NOBODY, event, this.board.payloads).headers?.traceparent !== undefined;
    return adapter.compose(topic, bytes, {
      correlationId: cause?.event && correlationIdOf(cause.event.headers),
      ...options,
      headers: {
        ...(!hasOwn && typeof inherited === 'string' && { traceparent: inherited }),
        ...options.headers,
      },
    });
  }

  bytesOf({ payload, options }: EventOutline, topic: string): Buffer {
    const { payloads } = this.board;
    const bytes = toPayload(payload);
    checkSize(bytes.length, this.maxBodyBytes);
    if (options.validate === false || !payloads.hasSchemas) return bytes;
    const { violations } = this.trace.recorder.draft(
      eventRecord(NOBODY, { topic, payload: bytes, headers: {} }, payloads),
    );
    if (violations.length > 0) throw new ValidationError(`The event on "${topic}"`, violations);
    return bytes;
  }

  #route({ topic }: EventOutline, cause: Cause | undefined): { topic: string; options: EventOptions } {
    if (typeof topic === 'string') return { topic, options: {} };
    if (!cause?.event) throw new UsageError(`A topic is a string, not ${formatValue(topic)}.`);
    const route = this.board.adapter.replyRoute(cause.event);
    if (route) return route;
    throw new UsageError(
      'The event does not say where to reply. Instead of replyWith(payload), use andPublish(topic, payload).',
    );
  }
}
