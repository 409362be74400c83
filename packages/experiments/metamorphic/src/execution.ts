import type { Trace } from '@rehearsal/core';

/** One run of the system on one input. */
export interface Execution<Input = unknown, Output = unknown> {
  readonly input: Input;
  readonly output: Output;
  /** The messages of this execution alone. Empty unless the relation has something to `observe`. */
  readonly trace: Trace;
}

/** Choices that follow from the seed, so that a violation replays. */
export interface Random {
  /** From 0 up to, but not including, 1. */
  next(): number;
  /** From `least` to `most`, both included. */
  integer(least: number, most: number): number;
  pick<Choice>(choices: readonly Choice[]): Choice;
  shuffle<Choice>(choices: readonly Choice[]): Choice[];
}

/** Thrown where a case turns out to say nothing about the relation. Its message is the reason. */
export class NotApplicable extends Error {}
