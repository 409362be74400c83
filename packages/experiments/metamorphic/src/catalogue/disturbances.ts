import { checkPattern, type MessagePattern } from '@rehearsal/core';
import type { FaultBuilder, FaultSelection, Injection } from '@rehearsal/faults';
import { checkCount, checkDuration, checkOptionNames } from '@rehearsal/support';

/** Chooses messages of whatever the relation observes, as an interceptor's `on` does. */
export type ChooseMessages = (pattern: MessagePattern, selection?: FaultSelection) => FaultBuilder;

/** Injects the fault that a follow-up runs under. It is removed afterwards; if it never fired, the case is skipped. */
export type Disturbance = (on: ChooseMessages) => Injection;

const losslessOnes = new WeakSet<Disturbance>();

function lossless(disturbance: Disturbance): Disturbance {
  losslessOnes.add(disturbance);
  return disturbance;
}

/** Whether every message is known to arrive under it. */
export function isLossless(disturbance: Disturbance): boolean {
  return losslessOnes.has(disturbance);
}

function checkSelection(
  owner: string,
  pattern: MessagePattern,
  options: FaultSelection,
  more: string[] = [],
): FaultSelection {
  checkPattern(pattern);
  checkOptionNames(owner, options, ['nth', 'times', ...more]);
  const { nth, times } = options;
  return {
    nth: nth === undefined ? nth : checkCount('nth', nth),
    times: times === undefined ? times : checkCount('times', times),
  };
}

/** The matching messages arrive twice. */
export function duplicated(pattern: MessagePattern, options: FaultSelection = {}): Disturbance {
  const selection = checkSelection('duplicated', pattern, options);
  return lossless((on) => on(pattern, selection).duplicate());
}

/** The matching messages arrive `duration` ms late. */
export function delayed(
  pattern: MessagePattern,
  duration: number,
  options: FaultSelection = {},
): Disturbance {
  const selection = checkSelection('delayed', pattern, options);
  checkDuration('A delay', duration);
  return lossless((on) => on(pattern, selection).delay(duration));
}

export interface ReorderOptions extends FaultSelection {
  /** What overtakes it. Default: the next message from the same sender. */
  readonly behind?: MessagePattern;
  /** How long it waits to be overtaken. Default: 1,000 ms. */
  readonly within?: number;
}

/** The first matching message is overtaken by another. */
export function reordered(pattern: MessagePattern, options: ReorderOptions = {}): Disturbance {
  const { nth, times = 1 } = checkSelection('reordered', pattern, options, ['behind', 'within']);
  const { behind, within } = options;
  return lossless((on) => on(pattern, { nth, times }).reorder({ behind, within }));
}
