import type { Fault } from '@rehearsal/contract';
import type { MessagePattern } from '@rehearsal/core';

/** What to do to a chosen message. */
export type FaultAction =
  | { readonly kind: 'delay'; readonly duration: number }
  | { readonly kind: 'hold' }
  | { readonly kind: 'drop' }
  | { readonly kind: 'drop-reply' }
  | { readonly kind: 'cut' }
  | { readonly kind: 'duplicate'; readonly copies: number }
  | { readonly kind: 'reorder'; readonly behind: MessagePattern | undefined; readonly within: number }
  | { readonly kind: 'misroute'; readonly to: string }
  | { readonly kind: 'alter'; readonly change: (value: unknown) => unknown }
  | { readonly kind: 'fail'; readonly fault: Fault };

export type FaultKind = FaultAction['kind'];

const COMMON: readonly FaultKind[] = ['delay', 'hold', 'drop', 'reorder', 'alter'];

/** The faults that make sense for each sort of message. */
export const FAULTS_FOR: Readonly<Record<'request' | 'reply' | 'event' | 'frame', readonly FaultKind[]>> = {
  request: [...COMMON, 'drop-reply', 'duplicate', 'fail'],
  reply: [...COMMON, 'drop-reply', 'fail'],
  event: [...COMMON, 'duplicate', 'misroute'],
  frame: [...COMMON, 'duplicate', 'cut'],
};

/** Which of the matching messages get the fault. Default: all of them. */
export interface FaultSelection {
  /** Only this match, counted from 1; with `times`, the first of that many. */
  readonly nth?: number | undefined;
  /** This many matches, and no more. */
  readonly times?: number | undefined;
}
