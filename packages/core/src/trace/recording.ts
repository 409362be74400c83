import { Message } from '../messages/message';
import type { Content, MessageRecord } from '../messages/message-parts';
import { ConversationIndex, type Correlation } from './conversation-index';
import type { Redactor } from '../secrets/redactor';

/** The messages of a trace between two resets. A message keeps its recording, so old ones still make sense. */
export class Recording {
  readonly messages: Message[] = [];
  readonly conversations: ConversationIndex;
  /** The message that was decoded last, which is the likeliest to be read again. */
  latest: Message | undefined;
  latestContent: Content | undefined;

  constructor(
    public redactor: Redactor,
    correlation?: Correlation,
  ) {
    this.conversations = new ConversationIndex(this.messages, correlation);
  }

  add(record: MessageRecord, id = this.messages.length + 1): Message {
    const message = new Message(id, record, this);
    this.messages.push(message);
    return message;
  }
}
