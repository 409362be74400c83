import type { Operation } from '@rehearsal/contract';
import type { Message } from '@rehearsal/core';
import { formatValue, UsageError } from '@rehearsal/support';
import type { Adapter } from './adapter';
import type { BrokerEvent, EventOptions, Party } from './broker-event';
import {
  checkMayPublish,
  outletOf,
  outletsNamed,
  outletsOn,
  refuseSlip,
  type Outlet,
} from './contracts/outlets';
import { replyToOf } from './contracts/replies';
import { isWritten, optionsOf, wholeValue, type Contents } from './contracts/write-event';
import type { Payloads } from './recording/payloads';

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
export interface Route {
  readonly topic: string;
  readonly options: EventOptions;
  readonly outlet: Outlet | undefined;
}

export function routeTo(
  name: string,
  sender: Party,
  outline: EventOutline,
  cause: Cause | undefined,
  payloads: Payloads,
): Route {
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

export function routeBack(
  { topic, operation }: EventOutline,
  cause: Cause | undefined,
  adapter: Adapter,
  payloads: Payloads,
): Route {
  if (!cause?.event) throw new UsageError(`A topic is a string, not ${formatValue(topic)}.`);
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
