import type { Result } from '@rehearsal/support';
import type { Execution } from './execution';
import type { Parting } from './expectation';

/** `inconclusive`: messages kept coming after their execution had been judged. */
export type RelationVerdict = 'holds' | 'violated' | 'vacuous' | 'inconclusive';

export interface Counterexample<Input = unknown, Output = unknown> {
  readonly source: Execution<Input, Output>;
  /** The one that broke the relation. It is the source itself if there was none. */
  readonly followUp: Execution<Input, Output>;
  readonly followUps: readonly Execution<Input, Output>[];
  readonly reason: string;
  /** The first message at which the two executions part. */
  readonly parting: Parting | undefined;
  /** What an execution threw, if that is the reason. Its output is then undefined. */
  readonly error?: unknown;
}

export interface RelationResult<Input = unknown, Output = unknown> extends Result<RelationVerdict> {
  /** The relation's name. */
  readonly relation: string;
  readonly seed: number;
  /** The cases that were tried, without those of shrinking. */
  readonly cases: number;
  /** Those in which the relation said something, and held. */
  readonly held: number;
  /** How many cases proved nothing, by reason. */
  readonly skipped: Readonly<Record<string, number>>;
  /** The source inputs for which the version known to be good fails too. */
  readonly setAside: readonly { readonly input: Input; readonly reason: string }[];
  /** How often the system under test was run, shrinking included. */
  readonly executions: number;
  /** How often the counterexample was replaced by a simpler one. */
  readonly shrinks: number;
  readonly counterexample?: Counterexample<Input, Output> | undefined;
}
