import type { ContractEvents, Direction, EventVerdict, Operation } from '@rehearsal/contract';
import type { Message, Violation } from '@rehearsal/core';

/** One operation of a contract that an event belongs to. */
export interface Declaration {
  readonly operation: Operation;
  /** `response` if the event is the operation's reply. */
  readonly direction: Direction;
  /** The name of the message that it is there. */
  readonly messageName?: string | undefined;
  readonly discrepancies?: readonly Violation[] | undefined;
}

const NONE: readonly Declaration[] = [];

/** Without the payload, so that a message can keep them. */
export function declarationsIn(verdict: EventVerdict | undefined): readonly Declaration[] {
  return (
    verdict?.matches.map(({ operation, direction, message, discrepancies }) => ({
      operation,
      direction,
      messageName: message,
      discrepancies,
    })) ?? NONE
  );
}

/**
 * The operations that a broker's event belongs to, in every contract and in `schemas`, with senders' before receivers'.
 * A stored message has none.
 */
export function declarationsOf(message: Message): readonly Declaration[] {
  const { kind, matched } = message;
  return kind === 'event' && Array.isArray(matched) ? (matched as Declaration[]) : NONE;
}

/** `schemas` describe no application, and declare no channel. */
export function isOfDocument({ operation }: Pick<Declaration, 'operation'>): boolean {
  return operation.events?.action !== undefined;
}

/** Whether the application that its document describes is the one to publish it. */
export function isSent({ operation, direction }: Declaration): boolean {
  return operation.events?.action === (direction === 'request' ? 'send' : 'receive');
}

export function isIn({ operations }: ContractEvents, { operation }: Declaration): boolean {
  return operations.includes(operation);
}
