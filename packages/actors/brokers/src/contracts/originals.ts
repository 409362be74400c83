import type { Message } from '@rehearsal/core';

const ORIGINALS = new WeakMap<Message, Message>();

/** For an event that a fault changed before it was recorded. */
export function noteOriginal(recorded: Message, original: Message): void {
  ORIGINALS.set(recorded, original);
}

/** The event as its sender published it. A fault for one consumer leaves the recorded one as it was. */
export function originalOf(event: Message): Message {
  return ORIGINALS.get(event) ?? event;
}
