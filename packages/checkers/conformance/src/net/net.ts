import type { MessagePattern } from '@rehearsal/core';
import type { ExpectedMessage } from '../interaction';

export type Side = 'from' | 'to';

/** One message of the model. A two-way task has two steps, and a called choreography has its own for each call. */
export interface Step {
  readonly id: number;
  expected: ExpectedMessage;
  /** What it may be called, best first. With none, it stands for any operation. */
  readonly names: readonly string[];
  /** Its names in the file, whatever it is mapped to. */
  readonly written: readonly string[];
  /** What its message must match besides. */
  pattern: MessagePattern | undefined;
  /** For the two halves of a two-way task: which one it is. */
  readonly half: 'call' | 'return' | undefined;
  /** The nests in whose every instance one side of the message stays the same service. */
  readonly binders: readonly { readonly side: Side; readonly nest: Repetition }[];
  /** When it is drawn apart from the request that it answers: the steps that may be that request. */
  repliesTo?: readonly Step[];
}

export interface Repetition {
  readonly least: number;
  readonly most: number;
  readonly parallel: boolean;
  /** It comes from a multi-instance participant, so each service takes part once. */
  readonly perService?: boolean;
}

/** A net inside a place, of which a token there runs instances. */
export interface Nest {
  readonly body: Net;
  readonly repetition: Repetition;
  /** Whether an instance can end without a message. */
  readonly skippable: boolean;
}

export interface Place {
  readonly id: number;
  readonly producers: Transition[];
  readonly consumers: Transition[];
  /** A token here waits for this message, and then goes to `next`. */
  readonly message?: { readonly step: Step; readonly next: Place };
  readonly nest?: Nest;
}

/** A move that no message shows, such as passing a gateway. */
export interface Transition {
  readonly inputs: readonly Place[];
  readonly outputs: readonly Place[];
  /** The ids of the diagram's elements that it passes. */
  readonly elements: readonly string[];
  /** For a terminate event: the places that it empties. */
  readonly clears?: ReadonlySet<Place>;
}

/** A diagram or a sub-choreography as a Petri net. It has ended when no token is left. */
export interface Net {
  readonly start: Place;
  readonly places: readonly Place[];
  readonly terminators: readonly Transition[];
  /** The place that waits for each step, itself or in its nest. */
  readonly homes: ReadonlyMap<Step, Place>;
}
