import { formatMessages, formatViolations, redactOutput, type Message, type Trace } from '@rehearsal/core';
import { formatValue, indent, plural } from '@rehearsal/support';
import type { Journal } from './journal';

const FIRST_SHOWN = 15;
const LAST_SHOWN = 45;
const LONGEST_LINE = 240;
const INVALID_SHOWN = 3;
const VIOLATIONS_SHOWN = 3;

/** A REST request may say all that it has to say in its parameters. */
function withParameters(message: Message): string {
  const { path, query } = message.toJSON();
  const parameters = Object.entries({ path, query }).filter(([, value]) => value !== undefined);
  if (message.kind !== 'request' || parameters.length === 0) return String(message);
  return `${String(message)} with ${formatValue(Object.fromEntries(parameters), 120)}`;
}

/** Only among the messages at either end, since asking for violations decodes a message. */
function breaches(messages: readonly Message[]): string[] {
  return [...new Set([...messages.slice(0, FIRST_SHOWN), ...messages.slice(-LAST_SHOWN)])]
    .filter(({ violations }) => violations.length > 0)
    .slice(0, INVALID_SHOWN)
    .map(
      ({ id, violations, redactor }) =>
        `#${id} breaks its contract:\n${formatViolations(violations.slice(0, VIOLATIONS_SHOWN), redactor)}`,
    );
}

/** What happened since the last reset, short enough for a CI log. Undefined if nothing did. */
export function timelineOf(trace: Trace, journal: Journal): string | undefined {
  // Health checks that went well would crowd out the rest.
  const telling = trace.messages.filter(
    (one) => !one.isProbe || one.failed || one.injected.length > 0 || one.outcome === 'failed',
  );
  const entries = [
    ...telling.map((message) => ({ time: message.time, text: () => withParameters(message) })),
    ...redactOutput(journal.entries, trace.redactor).map(({ time, service, text, isOutput }) => ({
      time,
      text: () => (isOutput ? `${service} | ${text.slice(0, LONGEST_LINE)}` : `${service} ${text}`),
    })),
  ].sort((one, other) => one.time - other.time);
  if (entries.length === 0) return undefined;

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
    ...breaches(trace.messages),
    ...(faulted.length > 0 ? [`Faults injected in the lines left out:\n${formatMessages(faulted)}`] : []),
    ...(trace.inFlight.length > 0 ? [`Still in flight:\n${formatMessages(trace.inFlight)}`] : []),
  ].join('\n\n');
}
