import {
  newTraceparent,
  plainValue,
  TOMBSTONE,
  ValidationError,
  type Message,
  type Trace,
  type Violation,
} from '@rehearsal/core';
import { toPayload } from '@rehearsal/json-schema';
import { getField, TaskQueue } from '@rehearsal/support';
import type { BrokerEvent, Party } from './broker-event';
import { outletOf, type Outlet } from './contracts/outlets';
import { checkRecordOptions, isTombstone } from './contracts/record-options';
import { correlationIdOf } from './contracts/replies';
import { defined, writeEvent, type Written } from './contracts/write-event';
import { routeBack, routeTo, type Cause, type EventOutline, type Route } from './event-route';
import { eventRecord } from './recording/event-record';
import { encodersFor, keyBytes, type RecordEncoders } from './registry/record-encoders';
import { checkOwnIds } from './registry/check-own-ids';
import type { Encoder, Registry } from './registry/registry';
import type { Switchboard } from './switchboard';
import { checkSize } from './taps/check-size';

export type { Cause, EventOutline };

const NOBODY = { role: undefined, service: undefined };

/** Makes the events that tests and mocks publish. */
export class EventComposer {
  /** Events that wait for a registry leave in the order in which they were given. */
  readonly #line = new TaskQueue();

  constructor(
    private readonly board: Switchboard,
    private readonly trace: Trace,
    private readonly maxBodyBytes: number,
  ) {}

  /** It takes time only where a registry must be asked. */
  compose(
    sender: Party,
    outline: EventOutline,
    cause: Cause | undefined,
  ): BrokerEvent | Promise<BrokerEvent> {
    const { adapter, payloads } = this.board;
    const { topic: name, options } = outline;
    checkRecordOptions(options, payloads.dialect);
    const route =
      typeof name === 'string'
        ? routeTo(name, sender, outline, cause, payloads)
        : routeBack(outline, cause, adapter, payloads);
    const checked = (event: BrokerEvent): BrokerEvent => {
      if (options.validate !== false)
        this.#validate(event, () => true, name === undefined ? cause?.message : undefined);
      return event;
    };
    const { registry } = payloads;
    if (registry === undefined) return checked(this.#make(route, outline, cause, {}));
    const composing = this.#makeWith(registry, route, outline, cause).then(checked);
    this.board.holdUp(composing);
    return this.#line
      .run(() => composing)
      .catch((error: unknown) => {
        throw this.trace.redactor.error(error);
      });
  }

  async #makeWith(
    registry: Registry,
    route: Route,
    outline: EventOutline,
    cause: Cause | undefined,
  ): Promise<BrokerEvent> {
    const encoders = await encodersFor(registry, route.topic, route.outlet, outline);
    const event = this.#make(route, outline, cause, encoders);
    if (route.outlet) await checkOwnIds(event, outline, encoders, registry);
    await registry.prepare([event]);
    return event;
  }

  /** Where there are headers, an event carries on the conversation of its cause, or else starts one. */
  #make(
    route: Route,
    outline: EventOutline,
    cause: Cause | undefined,
    encoders: RecordEncoders,
  ): BrokerEvent {
    const { adapter, payloads } = this.board;
    const { options: given } = outline;
    const { topic, outlet } = route;
    const carried = cause?.event && correlationIdOf(cause.event.headers);
    const id = given.correlationId ?? this.#idOf(cause) ?? carried;
    const { bytes, options: bound, message } = this.#write(outlet, outline, id, encoders.value);
    const messages = adapter.hasPartitions ? (outlet?.channel.messages ?? []) : [];
    const declared = messages.find(({ name }) => name === message) ?? outlet?.only ?? messages[0];
    const headers = { ...bound.headers, ...given.headers };
    const options = {
      ...bound,
      ...route.options,
      ...defined(given),
      headers: given.headers ?? bound.headers,
      key: adapter.hasPartitions ? keyBytes(outline, declared?.recordKey, encoders.key) : undefined,
    };
    // Where there are no headers, the payload has taken the id.
    if (!adapter.carriesHeaders && outlet?.channel.correlationSteps) delete options.correlationId;
    let event = adapter.compose(topic, bytes, options);
    if (adapter.carriesHeaders) {
      const traceparent = cause ? cause.message.headers.traceparent : newTraceparent();
      const inherits = eventRecord(NOBODY, event, payloads).headers?.traceparent === undefined;
      event = adapter.compose(topic, bytes, {
        correlationId: carried,
        ...options,
        headers: { ...(inherits && typeof traceparent === 'string' && { traceparent }), ...headers },
      });
    }
    return event;
  }

  /** Refuses a stub's event now for what is sure to be wrong with it later. */
  check(sender: Party, outline: EventOutline, isPayloadKnown: boolean): void {
    const { topic: name, operation, options } = outline;
    const { payloads } = this.board;
    checkRecordOptions(options, payloads.dialect);
    const known = isPayloadKnown ? outline : { ...outline, payload: undefined };
    const route = name === undefined ? undefined : routeTo(name, sender, known, undefined, payloads);
    if (!isPayloadKnown || options.validate === false) return;
    const outlet = route ? route.outlet : operation && outletOf(operation, 'response');
    // The cause will bring an id, and any that is valid stands in for it.
    const id = outlet && sampledId(outlet);
    // What the bytes will be is known only when the registry is asked.
    const { bytes, options: bound } = this.#write(outlet, outline, id, payloads.registry && toPayload);
    if (route === undefined || payloads.registry) return;
    const { exchange, contentType } = { ...bound, ...defined(options) };
    const headers = defined({ exchange, 'content-type': contentType });
    const later = payloads.dialect.hasPartitions ? /^(headers|key)\b/ : /^headers\b/;
    this.#validate({ topic: route.topic, payload: bytes, headers }, ({ path }) => !later.test(path));
  }

  #write(
    outlet: Outlet | undefined,
    outline: EventOutline,
    id: string | undefined,
    encoder: Encoder | undefined,
  ): Written {
    const encode =
      encoder && ((value: unknown) => encoder(plainValue(value), outline.options.validate !== false));
    if (isTombstone(outline.payload, this.board.payloads.dialect)) return { bytes: TOMBSTONE, options: {} };
    const written = outlet
      ? writeEvent(outlet, outline, id, this.board.payloads.dialect, encode)
      : { bytes: (encode ?? toPayload)(outline.payload), options: {} };
    checkSize(written.bytes.length, this.maxBodyBytes);
    return written;
  }

  #validate(event: BrokerEvent, counts: (violation: Violation) => boolean, answers?: Message): void {
    const { payloads } = this.board;
    if (!payloads.isChecking) return;
    const draft = this.trace.recorder.draft({ ...eventRecord(NOBODY, event, payloads), answers });
    const violations = draft.violations.filter(counts);
    if (violations.length > 0) throw new ValidationError(`The event on "${event.topic}"`, violations);
  }

  #idOf(cause: Cause | undefined): string | undefined {
    const { payloads } = this.board;
    const { documents } = payloads.contracts;
    return documents && cause?.event && payloads.judge(documents, cause.event)?.correlationId;
  }
}

function sampledId({ operation, direction, channel: { correlationSteps } }: Outlet): string | undefined {
  const id = correlationSteps?.reduce(getField, operation.sample(direction));
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}
