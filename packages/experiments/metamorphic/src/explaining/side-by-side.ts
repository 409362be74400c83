import type { Message } from '@rehearsal/core';
import { formatValue } from '@rehearsal/support';
import type { Execution } from '../execution';
import { alignMessages } from '../messages/align-messages';
import type { Counterexample } from '../relation-result';
import { plainOutput } from '../values/plain-output';

const COLUMN = 52;
const LABEL = 8;
const ROWS_AROUND = 4;

/** With its secrets hidden. What has no plain form is left as it is. */
export function printable({ trace }: Execution, value: unknown): unknown {
  try {
    return trace.redactor.value(plainOutput(value));
  } catch {
    return formatValue(value);
  }
}

function linesOf(text: string): string[] {
  return text.match(new RegExp(`\\S.{0,${COLUMN - 1}}(?=\\s|$)|\\S{1,${COLUMN}}`, 'gu')) ?? [''];
}

function row(label: string, cells: readonly string[]): string[] {
  const [left = [], right] = cells.map(linesOf);
  return Array.from({ length: Math.max(left.length, right?.length ?? 0) }, (_, index) => {
    const start = (index === 0 ? label : '').padEnd(LABEL) + (left[index] ?? '');
    return (right ? `${start.padEnd(LABEL + COLUMN)} | ${right[index] ?? ''}` : start).trimEnd();
  });
}

/** A message that both sides have is only context, and gets one line unless a fault struck it. */
function cellOf(message: Message | undefined, isContext: boolean): string {
  const text = message?.toString() ?? '-';
  const isCut = isContext && text.length > COLUMN && message?.injected.length === 0;
  return isCut ? `${text.slice(0, COLUMN - 3)}...` : text;
}

function messageRows({ source, followUp, parting }: Counterexample): string[] {
  const isAlone = source === followUp;
  const rows = alignMessages(source.trace.messages, isAlone ? [] : followUp.trace.messages);
  const isParting = (one: Message | undefined, other: Message | undefined): boolean =>
    one !== undefined && one === other;
  const marked = rows.findIndex((pair) =>
    parting?.source ? isParting(pair.source, parting.source) : isParting(pair.followUp, parting?.followUp),
  );
  const first = Math.max(0, marked - ROWS_AROUND);
  const shown = rows.slice(first, first + 2 * ROWS_AROUND + 1);
  const gap = (count: number, word: string): string[] =>
    count > 0 ? [`${''.padEnd(LABEL)}(${count} ${word})`] : [];
  return [
    ...gap(first, 'earlier'),
    ...shown.flatMap((pair, index) => {
      const mark = first + index === marked ? 'here >' : pair.isSame || isAlone ? '' : '     *';
      return row(
        mark,
        (isAlone ? [pair.source] : [pair.source, pair.followUp]).map((message) =>
          cellOf(message, mark === '' && !isAlone),
        ),
      );
    }),
    ...gap(rows.length - first - shown.length, 'later'),
  ];
}

/** The two executions in two columns, with the messages around the place where they part. */
export function sideBySide(counterexample: Counterexample, headings: readonly [string, string]): string {
  const { source, followUp } = counterexample;
  const executions = source === followUp ? [source] : [source, followUp];
  const values = (field: 'input' | 'output'): string[] =>
    row(
      field,
      executions.map((execution) => formatValue(printable(execution, execution[field]), 400)),
    );
  const messages = messageRows(counterexample);
  return [
    ...(executions.length > 1 ? row('', headings) : []),
    ...values('input'),
    ...values('output'),
    ...(messages.length > 0 ? ['', ...messages] : []),
  ].join('\n');
}
