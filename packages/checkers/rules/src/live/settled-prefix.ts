import { isBrokerEvent, type Message, type Trace } from '@rehearsal/core';
import { clock } from '@rehearsal/support';
import { labelsOf, type CompiledRule } from '../compiling/compiled-rule';
import { patternsOf, requestsIn, type RulePattern } from '../definition/label';

/** A message can be recorded a moment after the time that it carries. */
const RECORDING_LAG = 50;

function fieldsOf(pattern: RulePattern): string[] {
  return [...Object.keys(pattern), ...requestsIn(pattern).flatMap(([, request]) => fieldsOf(request))];
}

/** Tells whether the rule reads something of a message that can change after it is recorded. */
export function changeTest(rule: CompiledRule): (message: Message) => boolean {
  const fields = labelsOf(rule).flatMap(({ source }) => patternsOf(source).flatMap(fieldsOf));
  const readsFate = ['outcome', 'injected', 'deliveries'].some((field) => fields.includes(field));
  const readsReceiver = fields.includes('to') || fields.includes('toService');
  // Whether one message arrives then decides if a later one is "the next".
  const countsInTurn = rule.consequents.some(({ edges }) =>
    edges.some(({ bans }) => bans.some(({ label }) => label.counting !== 'sent')),
  );
  return (message) =>
    readsFate || (readsReceiver && isBrokerEvent(message)) || (countsInTurn && message.outcome === 'pending');
}

/** How much of a live trace will stay as it is, and the earliest time that anything after that can have. */
export function settledPrefix(
  trace: Trace,
  canChange: (message: Message) => boolean,
): { length: number; now: number } {
  const { messages } = trace;
  const length = trace.inFlight
    .filter(canChange)
    .reduce((least, { id }) => Math.min(least, id - 1), messages.length);
  const now = messages
    .slice(length)
    .reduce((least, { time }) => Math.min(least, time), clock.now() - RECORDING_LAG);
  return { length, now };
}
