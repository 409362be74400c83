import { Redactor } from '@rehearsal/core';
import { reportRelationResult, type ExecutionReport, type RelationResult } from '@rehearsal/metamorphic';
import { withinLimit } from '../gathering/within-limit';
import type { MessageView, RelationView } from '../report-data';
import { showValue } from './clip';
import { storedView } from './message-view';

const MOST_ROWS = 500;

function finderIn(execution: ExecutionReport | undefined): (id?: number) => MessageView | undefined {
  const byId = new Map<number | undefined, ExecutionReport['messages'][number]>(
    execution?.messages.map((message) => [message.id, message]),
  );
  return (id) => {
    const stored = byId.get(id);
    return stored && storedView(stored);
  };
}

export function relationView(result: RelationResult, redactor = new Redactor()): RelationView {
  const { relation: name, verdict, message, counterexample } = reportRelationResult(result);
  const { source, followUp, parting, rows = [] } = counterexample ?? {};
  const [inSource, inFollowUp] = [finderIn(source), finderIn(followUp)];
  const partingRow = rows.find(
    (row) =>
      (row.source !== undefined && row.source === parting?.source) ||
      (row.followUp !== undefined && row.followUp === parting?.followUp),
  );
  return {
    ...{ name, verdict, text: redactor.text(message) },
    status: verdict === 'holds' ? 'passed' : verdict === 'violated' ? 'failed' : 'info',
    reason: counterexample && redactor.text(counterexample.reason),
    executions: [source, followUp].flatMap((one) =>
      one ? [{ input: showValue(one.input), output: showValue(one.output) }] : [],
    ),
    rows: withinLimit(rows, MOST_ROWS, (row) => row === partingRow).map((row) => ({
      source: inSource(row.source),
      followUp: inFollowUp(row.followUp),
      isSame: row.isSame,
      isParting: row === partingRow,
    })),
  };
}
