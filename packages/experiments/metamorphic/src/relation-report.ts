import { toStoredMessage, type StoredMessage } from '@rehearsal/core';
import { toStorable, type FactsOf } from '@rehearsal/support';
import type { Execution } from './execution';
import { printable } from './explaining/side-by-side';
import { alignMessages } from './messages/align-messages';
import type { Counterexample, RelationResult } from './relation-result';

export interface ExecutionReport {
  /** In the form of `toStorable`, like `output`. */
  readonly input: unknown;
  readonly output: unknown;
  readonly messages: readonly StoredMessage[];
}

/** One line of the two columns: the id of the message on each side that has one. */
export interface ReportRow {
  readonly source?: number | undefined;
  readonly followUp?: number | undefined;
  readonly isSame: boolean;
}

export interface CounterexampleReport {
  readonly reason: string;
  readonly source: ExecutionReport;
  /** Missing if the source failed by itself. */
  readonly followUp?: ExecutionReport | undefined;
  readonly rows: readonly ReportRow[];
  /** The ids of the messages at which the executions part. */
  readonly parting?: Omit<ReportRow, 'isSame'> | undefined;
}

/** A result as JSON data, with secrets redacted. */
export interface RelationReport extends Omit<FactsOf<RelationResult>, 'counterexample' | 'setAside'> {
  /** How many inputs were; `message` shows the first. */
  readonly setAside: number;
  readonly counterexample?: CounterexampleReport | undefined;
}

function reportExecution(execution: Execution): ExecutionReport {
  return {
    input: toStorable(printable(execution, execution.input)),
    output: toStorable(printable(execution, execution.output)),
    messages: execution.trace.messages.map(toStoredMessage),
  };
}

function reportCounterexample({ source, followUp, reason, parting }: Counterexample): CounterexampleReport {
  const other = followUp === source ? undefined : followUp;
  const rows = alignMessages(source.trace.messages, other?.trace.messages ?? []);
  return {
    reason,
    source: reportExecution(source),
    followUp: other && reportExecution(other),
    rows: rows.map((row) => ({ source: row.source?.id, followUp: row.followUp?.id, isSame: row.isSame })),
    parting: parting && { source: parting.source?.id, followUp: parting.followUp?.id },
  };
}

export function reportRelationResult({
  counterexample,
  setAside,
  ...counts
}: RelationResult): RelationReport {
  return {
    ...counts,
    setAside: setAside.length,
    counterexample: counterexample && reportCounterexample(counterexample),
  };
}
