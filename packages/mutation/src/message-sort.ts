import type { Message, MessagePattern } from '@rehearsal/core';

/** Who sends what to whom, whatever the payload. */
export interface MessageSort {
  readonly kind: 'request' | 'response' | 'event';
  /** Left out if it is not known. */
  readonly from?: string | undefined;
  /** Left out for an event, which any number may get. */
  readonly to?: string | undefined;
  readonly operation: string;
}

/** A service that nobody named goes by its host and port, which are others in the next run. */
function lasting(name: string | undefined): string | undefined {
  return name !== undefined && /:\d+$/.test(name) ? undefined : name;
}

/** Undefined for a fault, for what the test itself sent, and for what we made or withheld. */
export function sortOf(message: Message, tester = 'test'): MessageSort | undefined {
  const { kind, from, to, operation, answers } = message;
  const isCopy = (answers ?? message).note === 'a copy';
  if (kind === 'fault' || from === tester || operation === undefined || isCopy) return undefined;
  return { kind, from: lasting(from), ...(kind !== 'event' && { to: lasting(to) }), operation };
}

export function patternOf({ kind, from, to, operation }: MessageSort): MessagePattern {
  const isUnnamed = (name: string | undefined): boolean => lasting(name) === undefined;
  return { kind, from: from ?? isUnnamed, ...(kind !== 'event' && { to: to ?? isUnnamed }), operation };
}

/** `shop -> bank pay`, `bank -> shop pay response`, `bank Paid event`. */
export function describeSort({ kind, from = '(unknown)', to = '(unknown)', operation }: MessageSort): string {
  if (kind === 'event') return `${from} ${operation} event`;
  return `${from} -> ${to} ${operation}${kind === 'response' ? ' response' : ''}`;
}
