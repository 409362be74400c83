import { hash } from 'node:crypto';
import type { Message } from '../messages/message';

/** Replies are alike, and so are the frames that go one way with the same bytes. */
function sortOf({ stream, isFromCaller, raw }: Message): string {
  return stream ? `${isFromCaller} ${hash('sha1', raw, 'base64')}` : 'reply';
}

/** The replies and frames of one recording, by their requests. It reads the messages only when it is asked. */
export class Sequels {
  readonly #byRequest = new Map<Message, Map<string, Message[]>>();
  readonly #places = new Map<Message, number>();
  #read = 0;

  constructor(private readonly messages: readonly Message[]) {}

  /**
   * The same reply or frame in another recording. Frames keep their order, so the nth of a sort is the same in both.
   * @param request Its request in the other recording.
   */
  counterpart(message: Message, others: Sequels, request: Message): Message | undefined {
    this.#catchUp();
    others.#catchUp();
    return others.#byRequest.get(request)?.get(sortOf(message))?.[this.#places.get(message) ?? 0];
  }

  #catchUp(): void {
    for (; this.#read < this.messages.length; this.#read++) {
      const message = this.messages[this.#read] as Message;
      const { opener } = message;
      // What was dropped on its way to the callee is in the caller's recording alone.
      if (opener === message || (message.isFromCaller && message.outcome === 'dropped')) continue;
      const sorts = this.#byRequest.get(opener) ?? new Map<string, Message[]>();
      const sort = sortOf(message);
      const alike = sorts.get(sort) ?? [];
      this.#places.set(message, alike.push(message) - 1);
      this.#byRequest.set(opener, sorts.set(sort, alike));
    }
  }
}
