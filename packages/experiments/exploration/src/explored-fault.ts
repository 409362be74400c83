import { matchesPattern, type MessagePattern, type Trace } from '@rehearsal/core';
import type { Injection } from '@rehearsal/faults';
import {
  describeSort,
  isReply,
  patternOf,
  sortOf,
  testerOf,
  type ChooseMessages,
  type MessageSort,
} from '@rehearsal/metamorphic';
import type { ExploredFaultName, Settings } from './exploration-options';

/** One fault on one message of a scenario. */
export interface ExploredFault {
  readonly fault: ExploredFaultName;
  readonly message: MessageSort;
  /** Which of the scenario's messages of that sort, from 1. */
  readonly nth: number;
}

/** A name does not tell which sorts are calls that end with a status of their own. */
const ofProcedures = new WeakSet<MessageSort>();

export function describeFault({ fault, message, nth }: ExploredFault): string {
  return `${fault} ${describeSort(message)}${nth > 1 ? ` (number ${nth})` : ''}`;
}

/** A broad pattern such as `{ kind: 'event' }` is about the services, as long as it matches a message of theirs. */
function meansOwn(pattern: MessagePattern, trace: Trace, tester: string): boolean {
  if (pattern.from !== undefined || pattern.operation !== undefined) return true;
  return !trace.messages.some(
    (one) => one.from !== tester && !isReply(one) && !one.stream && matchesPattern(pattern, one),
  );
}

/** Every fault that the requests and events of a run could get. */
export function faultsIn(trace: Trace, { observe, faults, only }: Settings): ExploredFault[] {
  const counts = new Map<string, number>();
  const tester = testerOf(observe);
  const onlyOwn = only?.filter((pattern) => meansOwn(pattern, trace, tester)) ?? [];
  return trace.messages.flatMap((seen) => {
    const message = sortOf(seen);
    if (message === undefined || message.kind === 'response') return [];
    if (seen.isOfProcedure) ofProcedures.add(message);
    const nth = (counts.get(describeSort(message)) ?? 0) + 1;
    counts.set(describeSort(message), nth);
    const chosen = seen.from === tester ? onlyOwn : only;
    if (chosen?.some((pattern) => matchesPattern(pattern, seen)) === false) return [];
    return faults
      .filter((fault) => fault !== 'lose-reply' || message.kind === 'request')
      .map((fault) => ({ fault, message, nth }));
  });
}

/** A message that has failed goes no further, so another fault on it adds nothing. */
export function isCompatible(one: ExploredFault, other: ExploredFault): boolean {
  const isSameMessage = one.nth === other.nth && describeSort(one.message) === describeSort(other.message);
  return !isSameMessage || (one.fault !== other.fault && one.fault !== 'fail' && other.fault !== 'fail');
}

export function injectFault(on: ChooseMessages, { fault, message, nth }: ExploredFault): Injection {
  const chosen = on(patternOf(message), { nth });
  if (fault === 'delay') return chosen.hold();
  if (fault === 'duplicate') return chosen.duplicate();
  if (fault === 'lose-reply') return chosen.dropReply();
  if (message.kind === 'event') return chosen.drop();
  // It is the status on which callers retry.
  return ofProcedures.has(message) ? chosen.fail('UNAVAILABLE') : chosen.fail();
}
