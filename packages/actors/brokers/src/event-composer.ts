import type { Operation } from '@rehearsal/contract';
import {
  newTraceparent,
  TOMBSTONE,
  ValidationError,
  type Message,
  type Trace,
  type Violation,
} from '@rehearsal/core';
import { toPayload } from '@rehearsal/json-schema';
import { formatValue, getField, UsageError } from '@rehearsal/support';
import type { BrokerEvent, EventOptions, Party } from './broker-event';
import {
  checkMayPublish,
  outletOf,
  outletsNamed,
  outletsOn,
  refuseSlip,
  type Outlet,
} from './contracts/outlets';
import { checkRecordOptions, isTombstone, keyBytes } from './contracts/record-options';
import { correlationIdOf, replyToOf } from './contracts/replies';
import {
  defined,
  isWritten,
  optionsOf,
  wholeValue,
  writeEvent,
  type Contents,
} from './contracts/write-event';
import { eventRecord } from './recording/event-record';
import type { Switchboard } from './switchboard';
import { checkSize } from './taps/check-size';

/** An event as a test or a stub gives it. */
export interface EventOutline extends Contents {
  /** Or an operation's name. Undefined for the one on which its cause asked to be answered. */
  readonly topic: string | undefined;
  /** For an answer: the operation whose reply it is. */
  readonly operation?: Operation | undefined;
}

/** The request or event that a mock is answering. */
export interface Cause {
  readonly message: Message;
  readonly event?: BrokerEvent | undefined;
}

/** Where an event goes, and the contract's way to write it, if there is one. */
interface Route {
  readonly topic: string;
  readonly options: EventOptions;
  readonly outlet: Outlet | undefined;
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
  compose(sender: Party, outline: EventOutline, cause: Cause | undefined): BrokerEvent {
    const { adapter, payloads } = this.board;
    const { topic: name, options: given } = outline;
    checkRecordOptions(given, payloads.dialect);
    const route =
      typeof name === 'string'
        ? this.#routeTo(name, sender, outline, cause)
        : this.#routeBack(outline, cause);
    const { topic, outlet } = route;
    const carried = cause?.event && correlationIdOf(cause.event.headers);
    const { bytes, options: bound } = this.#write(
      outlet,
      outline,
      given.correlationId ?? this.#idOf(cause) ?? carried,
    );
    const headers = { ...bound.headers, ...given.headers };
    const options = {
      ...bound,
      ...route.options,
      ...defined(given),
      headers: given.headers ?? bound.headers,
      key: keyBytes(given.key),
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
    if (given.validate !== false)
      this.#validate(event, () => true, name === undefined ? cause?.message : undefined);
    return event;
  }

  /** Refuses a stub's event now for what is sure to be wrong with it later. */
  check(sender: Party, outline: EventOutline, isPayloadKnown: boolean): void {
    const { topic: name, operation, options } = outline;
    checkRecordOptions(options, this.board.payloads.dialect);
    const known = isPayloadKnown ? outline : { ...outline, payload: undefined };
    const route = name === undefined ? undefined : this.#routeTo(name, sender, known, undefined);
    if (!isPayloadKnown || options.validate === false) return;
    const outlet = route ? route.outlet : operation && outletOf(operation, 'response');
    // The cause will bring an id, and any that is valid stands in for it.
    const { bytes, options: bound } = this.#write(outlet, outline, outlet && sampledId(outlet));
    if (route === undefined) return;
    const { exchange, contentType } = { ...bound, ...defined(options) };
    const headers = defined({ exchange, 'content-type': contentType });
    this.#validate({ topic: route.topic, payload: bytes, headers }, ({ path }) => !/^headers\b/.test(path));
  }

  #write(
    outlet: Outlet | undefined,
    outline: EventOutline,
    id: string | undefined,
  ): ReturnType<typeof writeEvent> {
    if (isTombstone(outline.payload, this.board.payloads.dialect)) return { bytes: TOMBSTONE, options: {} };
    const written = outlet
      ? writeEvent(outlet, outline, id, this.board.payloads.dialect)
      : { bytes: toPayload(outline.payload), options: {} };
    checkSize(written.bytes.length, this.maxBodyBytes);
    return written;
  }

  #validate(event: BrokerEvent, counts: (violation: Violation) => boolean, answers?: Message): void {
    const { payloads } = this.board;
    if (payloads.contracts.all === undefined) return;
    const draft = this.trace.recorder.draft({ ...eventRecord(NOBODY, event, payloads), answers });
    const violations = draft.violations.filter(counts);
    if (violations.length > 0) throw new ValidationError(`The event on "${event.topic}"`, violations);
  }

  #idOf(cause: Cause | undefined): string | undefined {
    const { payloads } = this.board;
    const { documents } = payloads.contracts;
    return documents && cause?.event && payloads.judge(documents, cause.event)?.correlationId;
  }

  #routeTo(name: string, sender: Party, outline: EventOutline, cause: Cause | undefined): Route {
    const { payloads } = this.board;
    const { payload, options } = outline;
    const named = fitting(outletsNamed(name, sender, payloads), outline);
    if (named === undefined && options.parameters !== undefined)
      throw new UsageError(
        `"parameters" fill in the address of an operation, but no contract has one called "${name}".`,
      );
    const topic = named ? topicOf(named, outline, cause) : name;
    const { exchange = named && optionsOf(named, payloads.dialect).exchange } = options;
    const outlets = outletsOn(topic, exchange, sender, payloads);
    if (sender.mocked && options.validate !== false) checkMayPublish(name, outlets, sender, payloads);
    if (named) return { topic, options: {}, outlet: named };
    const [first] = outlets;
    if (first === undefined && options.validate !== false) refuseSlip(name, payloads);
    // On a topic, what the test has written goes as it is, though to the contract's exchange.
    if (payload === undefined || typeof payload === 'string' || isWritten(payload))
      return { topic, options: first ? optionsOf(first, payloads.dialect) : {}, outlet: undefined };
    return { topic, options: {}, outlet: fitting(outlets, outline) };
  }

  #routeBack({ topic, operation }: EventOutline, cause: Cause | undefined): Route {
    if (!cause?.event) throw new UsageError(`A topic is a string, not ${formatValue(topic)}.`);
    const { adapter, payloads } = this.board;
    const declared = payloads.replies.declaredFor(cause.event);
    const replying = operation ?? declared?.operation;
    const outlet = replying && outletOf(replying, 'response');
    const stated = replyToOf(cause.event.headers) === undefined ? undefined : adapter.replyRoute(cause.event);
    if (stated) return { ...stated, outlet };
    if (declared?.topic === undefined) {
      throw new UsageError(
        'The event does not say where to reply. Instead of replyWith(payload), use andPublish(topic, payload).',
      );
    }
    // An address that a request gives at run time is a queue's name.
    const { address, amqp } = declared.channel;
    const isQueue = payloads.dialect.hasExchanges && address === undefined && amqp?.exchange === undefined;
    return { topic: declared.topic, options: isQueue ? { exchange: '' } : {}, outlet };
  }
}

/** The first that takes the payload, or else the first. */
function fitting(outlets: readonly Outlet[], outline: EventOutline): Outlet | undefined {
  const fits = (outlet: Outlet): boolean =>
    outlet.operation.validate(outlet.direction, wholeValue(outlet, outline)).length === 0;
  return (outlets.length > 1 ? outlets.find(fits) : undefined) ?? outlets[0];
}

/** A parameter that is not given is that of the cause, as from `orders/{id}/placed` to `orders/{id}/paid`. */
function topicOf(outlet: Outlet, outline: EventOutline, cause: Cause | undefined): string {
  const { channel } = outlet;
  const inherited = Object.entries(cause?.message.path ?? {}).filter(([name]) =>
    channel.parameterNames.includes(name),
  );
  return channel.topicFor({
    parameters: { ...Object.fromEntries(inherited), ...outline.options.parameters },
    value: isWritten(outline.payload) ? undefined : wholeValue(outlet, outline),
  });
}

function sampledId({ operation, direction, channel: { correlationSteps } }: Outlet): string | undefined {
  const id = correlationSteps?.reduce(getField, operation.sample(direction));
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}
