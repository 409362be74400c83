import { HEADER_ITEMS_FIELD } from '../messages/header-items-field';
import { Message, type MessageHome, type MessageRecord } from '../messages/message';
import type { Content } from '../messages/message-parts';
import type { SecretLearner } from '../secrets/learn-secrets';
import { Redactor } from '../secrets/redactor';
import type { Vocabulary } from '../vocabulary/vocabulary';
import { ConversationIndex, type Correlation } from './conversation-index';
import type { Period } from './period';
import { Sequels } from './sequels';

/** About what a message takes in memory besides its payload. */
const MESSAGE_BYTES = 1000;

function sizeOf({ raw }: MessageRecord): number {
  const payload = Array.isArray(raw) ? raw.reduce((sum, { length }) => sum + length, 0) : raw?.length;
  return MESSAGE_BYTES + (payload ?? 0);
}

function learnSecretsOf(message: Message, learner: SecretLearner): void {
  const { url, headers, trailers, key } = message;
  const { body, headerItems = [], path, query, text, violations = [] } = message.peek();
  learner.value({ headers, trailers, path, query, key });
  for (const { name, value } of headerItems) learner.value({ [HEADER_ITEMS_FIELD]: { [name]: value } });
  if (body) learner.value({ body: { [body.name]: body.value } });
  else if (text !== undefined) learner.text(text);
  if (body && violations.length > 0) learner.unknownBytesIn(body.value);
  if (url !== undefined) learner.text(url);
}

/** The messages of a trace between two resets. A message keeps its recording, so old ones still make sense. */
export class Recording implements MessageHome {
  readonly messages: Message[] = [];
  conversations: ConversationIndex;
  period: Period | undefined;
  latest: Message | undefined;
  latestContent: Content | undefined;
  /** That of its trace, for checks that are given only a message. */
  vocabulary: Vocabulary | undefined;
  /** How many messages of its era were let go at the reset. Those that come late count on from there. */
  forgotten = 0;
  #sequels: Sequels | undefined;
  #redactor: Redactor;
  /** How many of the messages have been read for their secrets. */
  #read = 0;
  #unreadBytes = 0;

  constructor(redactor = new Redactor(), correlation?: Correlation) {
    this.#redactor = redactor;
    this.conversations = new ConversationIndex(this.messages, correlation);
  }

  /** A message that is in no trace. */
  static draft(record: MessageRecord): Message {
    return new Recording().add(record, 0);
  }

  static of(message: Message): Recording {
    return message.recording as Recording;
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

  add(record: MessageRecord, id = this.forgotten + this.messages.length + 1): Message {
    const message = new Message(id, record, this);
    this.messages.push(message);
    this.#unreadBytes += sizeOf(record);
    // A draft's secrets matter only if it is printed.
    if (id !== 0) this.#announce();
    return message;
  }

  /** Makes room for a new telling of the same story, whose messages name their own conversations. */
  clear(): void {
    this.messages.length = this.#read = this.#unreadBytes = 0;
    this.conversations = new ConversationIndex(this.messages, undefined);
  }

  /** What it has gained, such as trailers, may hold secrets that are not known yet. */
  noteAmended(message: Message): void {
    if (this.latest === message) this.latest = undefined;
    const place = message.id - this.forgotten;
    if (place <= 0 || place > this.#read) return;
    this.#read = place - 1;
    this.#announce();
  }

  originalOf(message: Message): Message | undefined {
    const { opener } = message;
    if (opener === message || opener.original === opener) return undefined;
    const others = Recording.of(opener.original).#indexed;
    return this.#indexed.counterpart(message, others, opener.original);
  }

  /** A call that went past the run, straight to its mock, must not seem to be one in the run's timeline. */
  numberOf(message: Message): string {
    if (this.vocabulary?.run === undefined) return String(message.id);
    const { original, opener } = message;
    return original === message ? `${opener.to}.${message.id}` : String(original.id);
  }

  readSecrets(): void {
    const unread = this.messages.slice(this.#read);
    this.#read = this.messages.length;
    this.#unreadBytes = 0;
    const learner = this.#redactor.learner();
    for (const message of unread) learnSecretsOf(message, learner);
  }

  get #indexed(): Sequels {
    return (this.#sequels ??= new Sequels(this.messages));
  }

  #announce(): void {
    if (this.#read < this.messages.length) this.#redactor.known.expect(this, this.#unreadBytes);
  }
}
