import type { ChannelBinding, DeclaredMessage, Direction, Operation } from '@rehearsal/contract';
import { slipFor } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import type { Party } from '../broker-event';
import type { Payloads } from '../recording/payloads';
import { bindingOf, suggestAmong } from './channel-names';
import { isSent } from './declarations';

export const WAIVER = 'To publish it all the same, give { validate: false }.';

/** A way to publish that a document describes. */
export interface Outlet {
  readonly operation: Operation;
  readonly direction: Direction;
  readonly channel: ChannelBinding;
  /** Set if only this one of its messages is meant. */
  readonly only?: DeclaredMessage;
}

export function outletOf(operation: Operation, direction: Direction): Outlet | undefined {
  const channel = bindingOf(operation)[direction];
  return channel && { operation, direction, channel };
}

/**
 * The ways to publish by a name, the sender's own before another's. It is an operation's, or else a message's, or else an
 * address with parameters. A name that is also a topic stays one.
 */
export function outletsNamed(name: string, { role }: Party, { contracts }: Payloads): Outlet[] {
  const operations = [contracts.ofParty(role), contracts.documents].flatMap((one) => one?.operations ?? []);
  const operation = operations.find(({ names }) => names.includes(name));
  const outlets = (operation ? [operation] : operations).flatMap((one) => outletOf(one, 'request') ?? []);
  if (operation) return outlets;
  if (name.includes('{')) return outlets.filter(({ channel }) => channel.address === name);
  const named = outlets.flatMap((outlet) => {
    const message = outlet.channel.messages.find(({ aliases }) => aliases.includes(name));
    return message ? [{ ...outlet, only: message }] : [];
  });
  const isTopic = named.length > 0 && contracts.documents?.operationsAt({ topic: name }).length;
  return isTopic ? [] : named.slice(0, 1);
}

/** The ways to publish on a topic: the sender's own first, and then those of other senders. */
export function outletsOn(
  topic: string,
  exchange: string | undefined,
  sender: Party,
  payloads: Payloads,
): Outlet[] {
  const { contracts } = payloads;
  const own = contracts.ofParty(sender.role)?.operations ?? [];
  const rankOf = (outlet: Outlet): number =>
    (own.includes(outlet.operation) ? 0 : 2) + (isSent(outlet) ? 0 : 1);
  return (contracts.documents?.operations ?? [])
    .flatMap((operation) =>
      [outletOf(operation, 'request') ?? [], outletOf(operation, 'response') ?? []].flat(),
    )
    .filter(({ channel }) => channel.match({ topic, exchange }))
    .sort((one, other) => rankOf(one) - rankOf(other));
}

/** A mock stands in for a service, so it is held to what that may publish. */
export function checkMayPublish(
  name: string,
  outlets: readonly Outlet[],
  { role }: Party,
  payloads: Payloads,
): void {
  const { contracts } = payloads;
  const senders = contracts.ofRole(role)?.operations;
  if (senders) {
    if (outlets.some((outlet) => isSent(outlet) && senders.includes(outlet.operation))) return;
    const sent = senders.filter((operation) => isSent({ operation, direction: 'request' }));
    const advice = sent.length > 0 ? suggestAmong(name, sent) : 'It sends nothing but replies.';
    throw new UsageError(`The contract of ${role} does not say that it sends "${name}". ${advice} ${WAIVER}`);
  }
  if (outlets.length > 0 || (contracts.ofParty(role) ?? contracts.own) === undefined) return;
  const advice = suggestAmong(name, contracts.documents?.operations ?? []);
  throw new UsageError(`No contract has an operation or a channel "${name}". ${advice} ${WAIVER}`);
}

/** `orders/{id}/placed` with the id that `topic` has there. */
function filledLike(address: string, topic: string): string {
  const separator = address.includes('/') ? '/' : '.';
  const levels = topic.split(separator);
  return address
    .split(separator)
    .map((level, at) => (level.includes('{') ? (levels[at] ?? level) : level))
    .join(separator);
}

/** A test may publish on any topic, but one that is nearly a contract's name would escape that contract unnoticed. */
export function refuseSlip(name: string, { contracts }: Payloads): void {
  const { documents, all } = contracts;
  if (documents === undefined || all?.operationsAt({ topic: name, name }).length) return;
  const names = documents.operations.flatMap((operation) => {
    const { address, messages } = bindingOf(operation).request;
    const topics = address ? [filledLike(address, name)] : [];
    return [...operation.names, ...topics, ...messages.flatMap(({ aliases }) => aliases)];
  });
  const near = slipFor(name, names);
  if (near !== undefined)
    throw new UsageError(
      `No contract has an operation or a channel "${name}". Did you mean "${near}"? ${WAIVER}`,
    );
}
