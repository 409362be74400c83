import { groupBy } from '@rehearsal/metamorphic';
import type { LabelledPair } from './pair';

export interface RecordedPair extends LabelledPair {
  /** The number of its source input. Pairs of one case are all searched, or all kept fresh. */
  readonly case: number;
  readonly transformation: string;
  /** For an incorrect pair: the fault, and the outputs that it changed in either execution. */
  readonly mutant?: string | undefined;
  readonly changed?: readonly string[] | undefined;
}

export interface NamedCall {
  readonly role: string;
  readonly operation: string;
  /** Set for an event: the broker's name, or null for the only one. */
  readonly broker?: string | null | undefined;
}

/** What it takes to run the recorded cases again. Its paths are absolute. */
export interface Setup {
  readonly descriptor: string;
  readonly call?: NamedCall | undefined;
  readonly scenario?: ScenarioOutline | undefined;
  readonly seed: number;
  /** How many of the cases, from the first, were also run under each fault. */
  readonly faultyCases: number;
  readonly quietFor: number;
}

export interface ScenarioOutline {
  readonly file: string;
  /** Which of `inputs`, `run` and `features` it exports. */
  readonly has: readonly string[];
  readonly transformations: readonly string[];
}

export interface Recording {
  readonly setup: Setup;
  readonly pairs: readonly RecordedPair[];
}

/** Every other case is kept from the search. */
export function isFresh(pair: RecordedPair): boolean {
  return pair.case % 2 === 1;
}

export function byTransformation<Pair extends RecordedPair>(pairs: readonly Pair[]): Map<string, Pair[]> {
  return groupBy(pairs, ({ transformation }) => transformation);
}
