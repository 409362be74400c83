import { redactOutput, type Redactor } from '@rehearsal/core';
import { indent } from '@rehearsal/support';

const LINES_SHOWN = 20;

/** The paragraph with which an error quotes a program, with its secrets hidden. Empty if it printed nothing. */
export function endOfOutput(lines: readonly { readonly text: string }[], redactor: Redactor): string {
  const tail = redactOutput(lines, redactor)
    .slice(-LINES_SHOWN)
    .map(({ text }) => text)
    .join('\n');
  return tail === '' ? '' : `\n\nThe end of its output:\n${indent(tail)}`;
}
