import { inputOf } from '@rehearsal/contracts';
import { streamedValues, type Message } from '@rehearsal/core';

/** What a client takes to send the message again; for a request that streams, the list of its frames. */
export function sentInput(message: Message): unknown {
  return streamedValues(message) ?? inputOf(message);
}
