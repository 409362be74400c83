import { Message } from './message';
import type { Delivery } from './message-parts';

/** The same message, had these been its deliveries. */
export function withDeliveries(message: Message, deliveries: readonly Delivery[]): Message {
  const record = { ...message.toRecord(), conversation: message.conversation, deliveries, meantFor: [] };
  return new Message(message.id, record, message.recording);
}
