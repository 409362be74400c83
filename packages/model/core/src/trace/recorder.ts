import type { Message, MessageRecord } from '../messages/message';
import type { MessageFate } from '../messages/message-parts';
import { observations, observe, type MessageRecorded } from '../observations';
import type { Redactor } from '../secrets/redactor';
import { Vocabulary } from '../vocabulary/vocabulary';
import type { Correlation } from './conversation-index';
import type { Era } from './era';
import { Eras } from './eras';
import { FeedSource, type Feed } from './feed';
import { Recording } from './recording';
import type { SpanSource } from './span-source';
import { isOfOneTest, isUnsampled } from './traceparent';

export interface RecorderSettings {
  readonly redactor: Redactor;
  readonly correlate: Correlation | undefined;
  readonly maxMessages: number;
}

/** Writes one trace. Actors record through it; checkers and reports have only the `Trace`, which reads. */
export class Recorder {
  readonly eras: Eras;
  readonly vocabulary = new Vocabulary();
  /** Set if spans fill the trace, in place of actors. */
  spanSource: SpanSource | undefined;
  readonly #feed = new FeedSource();
  #notedStreams: WeakSet<Message> | undefined;
  #isReported = true;

  constructor(private readonly settings: RecorderSettings) {
    this.eras = new Eras(new Recording(settings.redactor, settings.correlate), settings.correlate);
    this.recording.vocabulary = this.vocabulary;
  }

  get feed(): Feed {
    return this.#feed;
  }

  /** The messages since the last reset. */
  get recording(): Recording {
    return this.eras.current.recording;
  }

  get inFlight(): Message[] {
    return this.#feed.flights.messages;
  }

  /**
   * A late or unsampled message is returned like any other, but the trace does not list it.
   * @param arrival The trace's era when the message began to arrive.
   */
  record(record: MessageRecord, arrival?: Era): Message {
    const feed = this.#feed;
    const { maxMessages } = this.settings;
    const era = this.#eraFor(record, arrival);
    if (era === undefined) return this.draft(record);
    if (record.stream) this.noteStream(record.stream);
    if (era.recording.messages.length >= maxMessages) {
      if (!era.isOver && feed.overflow === undefined) {
        feed.overflow = maxMessages;
        feed.tell();
      }
      return this.draft(record);
    }
    if (era.isOver) {
      const late = this.eras.addLate(record, era, feed.flights);
      feed.tellLate(late, era);
      return late;
    }
    const message = era.recording.add(record);
    if (observations.hasSubscribers && this.#isReported)
      observe<MessageRecorded>({ kind: 'message', message });
    feed.tell(message);
    return message;
  }

  /**
   * The request that a reply is to answer. A long poll of a run is answered with what the present test has brought
   * about, so one from before a reset is listed again, unless an earlier test began it or held it up.
   */
  carryOver(request: Message): Message {
    if (this.vocabulary.background === undefined || !request.recording.period?.isOver) return request;
    const { headers, injected, mocked } = request;
    if (isOfOneTest(headers) || injected.length > 0 || mocked) return request;
    return this.record({ ...request.toRecord(), time: undefined, note: 'it was sent before the reset' });
  }

  /** A message that the trace does not list, to match patterns against before it is recorded. */
  draft(record: MessageRecord): Message {
    return new Recording(this.recording.redactor, this.settings.correlate).add(record, 0);
  }

  /** Says what has become of a message. */
  update(message: Message, change: MessageFate): void {
    message.changeFate(change);
    if (this.holds(message)) this.#feed.tell(message);
  }

  /** Adds what was not known when a message was recorded: its trailers, or what a second actor knows of it. */
  amend(message: Message, change: Partial<MessageRecord>): void {
    message.amend(change);
    this.update(message, change);
  }

  /** Replaces every message, since a span that comes late can belong anywhere. */
  rewrite<Result>(fill: (recording: Recording) => Result): Result {
    this.recording.clear();
    const result = fill(this.recording);
    this.#feed.tell();
    return result;
  }

  /** Counts the message as in flight until `land` has been called as often. */
  launch(message: Message): void {
    this.#feed.flights.launch(message, this.holds(message) && !message.isProbe);
  }

  land(message: Message): void {
    if (this.#feed.flights.land(message)) this.#feed.tell(message);
  }

  /** Keeps the trace from settling while an actor holds up traffic that it has not yet read. */
  async whileHeldUp(work: Promise<unknown>, explain?: () => string): Promise<void> {
    const holdUp = { explain };
    this.#feed.holdUps.add(holdUp);
    await work.catch(() => undefined);
    this.#feed.holdUps.delete(holdUp);
    this.#feed.tell();
  }

  /** Whether the trace lists this message: it is no draft, and its era is not over. */
  holds(message: Message): boolean {
    return message.recording === this.recording;
  }

  /** Says that a request has opened a stream, so that patterns may speak of its frames before the first has come. */
  noteStream(request: Message): void {
    if ((this.#notedStreams ??= new WeakSet()).has(request)) return;
    this.#notedStreams.add(request);
    const { from, to, fromService, toService, operation, route, otherNames, method, url } = request;
    // A bare copy, since the vocabulary outlasts resets and the request would keep its whole recording.
    const call = { from, to, fromService, toService, operation, method, url, content: { route, otherNames } };
    this.vocabulary.addStream(Recording.draft({ kind: 'request', ...call }));
  }

  /** Says that a request to a run's mock is one that the run's trace has too, and so goes by that one's number. */
  noteOriginal(request: Message, original: Message): void {
    if (this.vocabulary.run) request.amend({ original });
  }

  /** Keeps its messages out of the report, since another trace has them too. */
  unreported(): void {
    this.#isReported = false;
  }

  reset(): void {
    this.eras.begin();
    this.recording.vocabulary = this.vocabulary;
    this.#feed.reset();
  }

  /** Undefined for a message that is not to be kept. */
  #eraFor(record: MessageRecord, arrival: Era | undefined): Era | undefined {
    const { answers, stream, headers } = record;
    if (answers) return this.eras.ofMessage(answers);
    const head = stream ? stream.headers : headers;
    if (head && isUnsampled(head)) return undefined;
    // A stream outlives the test that opened it, so a frame belongs to the one in which it passes.
    return stream ? this.eras.current : this.eras.of(record, arrival);
  }
}
