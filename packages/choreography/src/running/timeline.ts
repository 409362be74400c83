import { formatMessages, indent, plural } from '@rehearsal/core';
import type { Stage } from './stage';

const FIRST_SHOWN = 15;
const LAST_SHOWN = 45;
const LONGEST_LINE = 240;

/** What happened since the last reset, short enough for a CI log. */
export function timelineOf({ trace, journal }: Stage): string {
  const entries = [
    ...trace.messages.map((message) => ({ time: message.time, text: () => String(message) })),
    ...journal.entries.map(({ time, service, text, isOutput }) => ({
      time,
      text: () =>
        isOutput ? `${service} | ${trace.redactor.text(text).slice(0, LONGEST_LINE)}` : `${service} ${text}`,
    })),
  ].sort((one, other) => one.time - other.time);
  if (entries.length === 0) return 'No message was sent, and no service printed anything.';

  const line = ({ time, text }: (typeof entries)[number]): string =>
    `${String(Math.round(time - journal.since)).padStart(5)} ms  ${text()}`;
  const hidden = entries.length - FIRST_SHOWN - LAST_SHOWN;
  const lines =
    hidden <= 1
      ? entries.map(line)
      : [
          ...entries.slice(0, FIRST_SHOWN).map(line),
          `     ...  ${plural(hidden, 'more line')}`,
          ...entries.slice(-LAST_SHOWN).map(line),
        ];
  const skipped = new Set(entries.slice(FIRST_SHOWN, -LAST_SHOWN).map(({ time }) => time));
  const faulted = trace.messages.filter(
    ({ time, injected }) => hidden > 1 && skipped.has(time) && injected.length > 0,
  );
  return [
    `Timeline:\n${indent(lines.join('\n'))}`,
    ...(faulted.length > 0 ? [`Faults injected in the lines left out:\n${formatMessages(faulted)}`] : []),
    ...(trace.inFlight.length > 0 ? [`Still in flight:\n${formatMessages(trace.inFlight)}`] : []),
  ].join('\n\n');
}
