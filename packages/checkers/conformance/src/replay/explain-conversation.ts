import { DEFAULT_CONVERSATION, type Message } from '@rehearsal/core';
import { asResult, indent, plural } from '@rehearsal/support';
import { describeExpected, type ExpectedMessage } from '../interaction';
import type { ConversationResult, Deviation, Replayed } from './check-conversation';

const MOST_CONTEXT = 6;

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [[heading, ...[...new Set(lines)].map((line) => indent(line))].join('\n')];
}

function withPlace(expected: ExpectedMessage): string {
  return `${describeExpected(expected)} (line ${expected.interaction.line})`;
}

function latest(messages: readonly Message[]): string[] {
  const earlier = messages.length - MOST_CONTEXT;
  return [
    ...(earlier > 0 ? [`(${plural(earlier, 'earlier message')})`] : []),
    ...messages.slice(-MOST_CONTEXT).map(String),
  ];
}

function explainDeviation({ message, blame, allowed, drawnAs, hints }: Deviation): string[] {
  const sender = blame ?? 'An unknown sender';
  const presumed =
    message.from === undefined && blame !== undefined
      ? ' (the sender is unknown; no other role has this message)'
      : '';
  const problem = drawnAs.length > 0 || message.answers ? 'does not allow here' : 'does not have';
  return [
    ...section(`${sender}${presumed} sent a message that the model ${problem}:`, [String(message)]),
    ...(allowed.length === 0
      ? ['No further message was allowed.']
      : section('Allowed instead:', allowed.map(withPlace))),
    ...(hints.length === 0 ? [] : [hints.join('\n')]),
  ];
}

function explainDebt(owed: readonly ExpectedMessage[], hasLosses: boolean): string[] {
  if (owed.length === 0 && hasLosses) return ['A message of the model has not arrived.'];
  if (owed.length === 0)
    return [
      'The model is stuck here: it has not ended, yet no message can follow. Look for a join or a receive that waits in vain.',
    ];
  const debtors = [...new Set(owed.map(({ from }) => from))];
  const lines = owed.map(withPlace);
  return section(
    `${debtors.join(' or ')} still owes ${new Set(lines).size === 1 ? 'this message' : 'one of these messages'}:`,
    lines,
  );
}

export function explainConversation({ conversation, deviation, owed, accepted, lost }: Replayed): string {
  const name =
    conversation === DEFAULT_CONVERSATION
      ? 'the conversation'
      : `conversation ${(deviation?.message ?? accepted[0] ?? lost[0])?.redactor.id(conversation)}`;
  return [
    ...(deviation
      ? explainDeviation(deviation)
      : explainDebt(
          owed,
          accepted.some((message) => lost.includes(message)),
        )),
    ...(accepted.length === 0
      ? [`Nothing came before in ${name}.`]
      : section(`Before, in ${name}:`, latest(accepted))),
    ...section('Not counted, since they never arrived:', latest(lost)),
  ].join('\n\n');
}

/** The message is written when it is asked for, since a trace may have very many conversations. */
export function toConversationResult(replayed: Replayed): ConversationResult {
  const get = (): string =>
    replayed.verdict === 'conforms'
      ? `The conversation conforms: ${plural(replayed.accepted.length, 'message')}.`
      : explainConversation(replayed);
  const worded = Object.defineProperty({ ...replayed }, 'message', { get });
  return asResult(worded as Replayed & { message: string }, 'conforms');
}
