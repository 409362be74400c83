import { isForReplies, matchesPattern, type Message } from '@rehearsal/core';
import type { Interaction } from '../interaction';
import type { Step } from '../net/net';

const madeUp = new WeakMap<Message, Interaction>();

/** A message that is made from the model has no real data, so it is taken to match its own task's pattern alone. */
export function standIn(message: Message, interaction: Interaction): Message {
  madeUp.set(message, interaction);
  return message;
}

/** A pattern for requests holds of their replies too. */
export function meetsPattern({ pattern, expected }: Step, message: Message): boolean {
  if (pattern === undefined) return true;
  const interaction = madeUp.get(message);
  if (interaction) return interaction === expected.interaction;
  if (message.kind === 'event' && matchesPattern(pattern, message)) return true;
  return matchesPattern(pattern, isForReplies(pattern) ? message : (message.answers ?? message));
}
