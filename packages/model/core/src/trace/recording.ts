import { Message } from '../messages/message';
import type { Content, MessageRecord } from '../messages/message-parts';
import type { Redactor } from '../secrets/redactor';
import type { Vocabulary } from '../vocabulary/vocabulary';
import { ConversationIndex, type Correlation } from './conversation-index';

/** About what a message takes in memory besides its payload. */
const MESSAGE_BYTES = 1000;

function sizeOf({ raw }: MessageRecord): number {
  const payload = Array.isArray(raw) ? raw.reduce((sum, { length }) => sum + length, 0) : raw?.length;
  return MESSAGE_BYTES + (payload ?? 0);
}

/** The messages of a trace between two resets. A message keeps its recording, so old ones still make sense. */
export class Recording {
  readonly messages: Message[] = [];
  readonly conversations: ConversationIndex;
  /** The message that was decoded last, which is the likeliest to be read again. */
  latest: Message | undefined;
  latestContent: Content | undefined;
  /** That of its trace, for checks that are given only a message. */
  vocabulary: Vocabulary | undefined;
  #redactor: Redactor;
  /** How many of the messages have been read for their secrets. */
  #read = 0;
  #unreadBytes = 0;

  constructor(redactor: Redactor, correlation?: Correlation) {
    this.#redactor = redactor;
    this.conversations = new ConversationIndex(this.messages, correlation);
  }

  /** It knows the secrets in all of the messages, from when it is first asked to hide something. */
  get redactor(): Redactor {
    this.#announce();
    return this.#redactor;
  }

  set redactor(redactor: Redactor) {
    if (redactor !== this.#redactor) this.#read = 0;
    this.#redactor = redactor;
    this.#announce();
  }

  add(record: MessageRecord, id = this.messages.length + 1): Message {
    const message = new Message(id, record, this);
    this.messages.push(message);
    this.#unreadBytes += sizeOf(record);
    // A draft's secrets matter only if it is printed.
    if (id !== 0) this.#announce();
    return message;
  }

  readSecrets(): void {
    const unread = this.messages.slice(this.#read);
    this.#read = this.messages.length;
    this.#unreadBytes = 0;
    this.#redactor.learnMessages(unread);
  }

  #announce(): void {
    if (this.#read < this.messages.length) this.#redactor.known.expect(this, this.#unreadBytes);
  }
}
