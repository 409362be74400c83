import { inspect } from 'node:util';
import { checkCount, checkOptionNames, LimitError, plural, UsageError } from '@rehearsal/support';
import { noteAwaited } from '../assertions/closing-assertions';
import type { Message } from '../messages/message';
import type { Headers, MessageFate, MessageRecord } from '../messages/message-parts';
import { observations, observe, type MessageRecorded } from '../observations';
import { formatPattern } from '../patterns/explain';
import { checkPattern, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { predicateAnswer } from '../patterns/predicate-answer';
import { checkPaths, Redactor } from '../secrets/redactor';
import { castOf } from '../vocabulary/unknown-party';
import { Vocabulary } from '../vocabulary/vocabulary';
import type { Correlation } from './conversation-index';
import type { Era } from './era';
import { Eras, type LateListener } from './eras';
import { Flights, type FlightListener } from './flights';
import { untilServed } from './held-messages';
import { addOutlines, type MessageOutline } from './message-outline';
import { whyNeverAmong, withHints, type LiveSource, type Narrowing } from './narrowing';
import { readTraceFile } from './read-trace-file';
import { Recording } from './recording';
import { writeTraceFile } from './trace-file-writer';
import { waitForMessages, waitUntilSettled, type SettleOptions, type WaitOptions } from './trace-waits';

export interface TraceOptions {
  /** Fields to hide in everything printed or saved, such as `card.number`. Credentials always are. */
  readonly redact?: readonly string[] | undefined;
  /** The payload field that names a conversation: one path, or a path for each operation. */
  readonly correlate?: Correlation | undefined;
  /** Past this many, reading the trace fails rather than show part of the story. Default: 2,000,000. */
  readonly maxMessages?: number | undefined;
}

/** The messages that were seen, in order. Clients, mocks, interceptors and brokers can share one. */
export class Trace implements Iterable<Message> {
  readonly #correlate: Correlation | undefined;
  readonly #maxMessages: number;
  readonly #listeners = new Set<(changed?: Message) => void>();
  readonly #interruptionListeners = new Set<(error: Error) => void>();
  readonly #inFlight = new Flights();
  readonly #eras: Eras;
  #vocabulary = new Vocabulary();
  #narrowings: readonly Narrowing[] = [];
  /** The live trace that it was selected from, and that one's revision then. */
  #origin: { readonly trace: Trace; readonly revision: number } | undefined;
  #recording: Recording;
  /** The recording's own list, or a selection from another trace. */
  #messages: readonly Message[];
  #closed = false;
  #truncated = false;
  #overflowed = false;
  #isReported = true;
  #revision = 0;
  #interruption: Error | undefined;

  constructor(options: TraceOptions = {}) {
    checkOptionNames('Trace', options, ['redact', 'correlate', 'maxMessages']);
    this.#correlate = options.correlate;
    this.#maxMessages = checkCount('maxMessages', options.maxMessages ?? 2_000_000);
    this.#recording = new Recording(new Redactor(checkPaths(options.redact ?? [])), options.correlate);
    this.#recording.vocabulary = this.#vocabulary;
    this.#messages = this.#recording.messages;
    this.#eras = new Eras(this.#recording, options.correlate);
  }

  /** A closed trace of messages written by hand or taken from other traces. */
  static from(messages: Iterable<MessageOutline | Message>, options?: TraceOptions): Trace {
    const trace = new Trace(options);
    addOutlines(trace.#recording, messages);
    trace.#closed = true;
    trace.#truncated = messages instanceof Trace && messages.truncated;
    if (messages instanceof Trace) trace.#vocabulary = messages.#vocabulary;
    return trace;
  }

  /** A closed trace from a file that `save` wrote. */
  static async load(file: string): Promise<Trace> {
    const trace = Trace.from([]);
    trace.#vocabulary.isFromFile = true;
    const { truncated, roles } = await readTraceFile(file, trace.#recording);
    trace.#truncated = truncated;
    trace.#vocabulary.storedRoles = roles;
    return trace;
  }

  get messages(): readonly Message[] {
    this.refuseIfOverflowed();
    return this.#messages;
  }

  get length(): number {
    return this.messages.length;
  }

  /** Whether the story is over: true of a snapshot, a selection and a loaded file. */
  get closed(): boolean {
    return this.#closed;
  }

  /** Whether it came from a file that was cut off. */
  get truncated(): boolean {
    return this.#truncated;
  }

  /** The requests that await a reply and the events that await delivery. */
  get inFlight(): readonly Message[] {
    return this.#inFlight.messages;
  }

  [Symbol.iterator](): Iterator<Message> {
    return this.messages[Symbol.iterator]();
  }

  /** A closed trace of the messages that match a pattern or pass a test. A pattern that cannot match is refused. */
  filter(wanted: MessagePattern | ((message: Message) => boolean)): Trace {
    if (typeof wanted === 'function')
      return this.narrow({ takes: (message) => predicateAnswer(wanted(message)) });
    checkPattern(wanted);
    const selection = this.narrow({
      takes: (message) => matchesPattern(wanted, message),
      hint: () => wanted,
    });
    if (selection.length === 0) this.checkNames(wanted);
    return selection;
  }

  /** A closed trace for each conversation, in the order in which they began. */
  conversations(): Trace[] {
    const groups = new Map<string, Message[]>();
    for (const message of this.messages) {
      const group = groups.get(message.conversation);
      if (group) group.push(message);
      else groups.set(message.conversation, [message]);
    }
    return [...groups.values()].map((messages) =>
      this.narrow({ takes: ({ conversation }) => conversation === messages[0]?.conversation }, messages),
    );
  }

  /** A closed copy, which later events do not change. */
  snapshot(): Trace {
    const copy = this.select([]);
    copy.#recording = new Recording(this.redactor);
    copy.#recording.vocabulary = this.#vocabulary;
    copy.#messages = copy.#recording.messages;
    addOutlines(copy.#recording, this.messages, true);
    return copy;
  }

  /** Resolves to the first matching message, or with `count` to that many, as soon as they are there. */
  waitFor(pattern: MessagePattern, options: WaitOptions & { readonly count: number }): Promise<Message[]>;
  waitFor(pattern: MessagePattern, options?: WaitOptions): Promise<Message>;
  async waitFor(
    pattern: MessagePattern,
    options: WaitOptions = {},
  ): Promise<Message | Message[] | undefined> {
    const messages = await waitForMessages(this, pattern, options);
    noteAwaited(messages);
    await untilServed(this, messages);
    return options.count === undefined ? messages[0] : messages;
  }

  /** Resolves when nothing has been in flight for `quietFor` ms. */
  async settled(options: SettleOptions = {}): Promise<void> {
    await waitUntilSettled(this, options);
  }

  /** Hides more fields in everything printed or saved from now on. */
  redact(...paths: string[]): this {
    this.#recording.redactor = this.redactor.alsoHiding(checkPaths(paths));
    return this;
  }

  /** Writes JSON Lines, with secrets redacted. */
  async save(file: string): Promise<void> {
    const { names, isComplete } = this.roles;
    await writeTraceFile(file, [...this.messages], !this.#truncated, isComplete ? names : undefined);
  }

  /** Forgets every message. What still comes of the conversations so far is left out, unless they were set-up. */
  reset(): void {
    this.#eras.begin();
    this.#recording = this.#eras.current.recording;
    this.#recording.vocabulary = this.#vocabulary;
    this.#messages = this.#recording.messages;
    this.#inFlight.clear();
    this.#overflowed = false;
    this.#interruption = undefined;
    this.#changed();
  }

  /** One line for each message, with secrets redacted. */
  toString(): string {
    return this.messages.join('\n');
  }

  /** What jest prints. */
  get toJSON(): () => string[] {
    return () => this.messages.map(String);
  }

  /** @internal */
  [inspect.custom](): string {
    return `Trace ${inspect(this.toJSON())}`;
  }

  /** @internal */
  get redactor(): Redactor {
    return this.#recording.redactor;
  }

  /** @internal Changes at each reset. An actor notes it when a message starts to arrive. */
  get era(): Era {
    return this.#eras.current;
  }

  /** @internal */
  get eras(): Eras {
    return this.#eras;
  }

  /** @internal */
  get vocabulary(): Vocabulary {
    return this.#vocabulary;
  }

  /** @internal The roles that it knows of, and whether there can be no others. */
  get roles(): { readonly names: string[]; readonly isComplete: boolean } {
    return castOf({ vocabulary: this.#vocabulary, seen: this.#recording.messages });
  }

  /** @internal The live trace that this is, or that it is an up-to-date selection of. */
  get source(): LiveSource | undefined {
    const { trace, revision } = this.#origin ?? { trace: this, revision: this.#closed ? -1 : this.#revision };
    if (trace.revision !== revision) return undefined;
    return { trace, takes: (message) => this.#narrowings.every(({ takes }) => takes(message)) };
  }

  /** @internal Grows with every change. */
  get revision(): number {
    return this.#revision;
  }

  /** @internal */
  get inFlightCount(): number {
    this.refuseIfOverflowed();
    return this.#inFlight.size;
  }

  /** @internal */
  get interruption(): Error | undefined {
    return this.#interruption;
  }

  /** @internal Why no message can match, going by the roles and contracts of those who record here. */
  whyNever(pattern: MessagePattern, isEarly = false): string | undefined {
    const knowledge = { vocabulary: this.#vocabulary, seen: this.#recording.messages, isEarly };
    const problem = whyNeverAmong(this.#narrowings, pattern, knowledge);
    // A near name may be a path that was seen, with a secret in it.
    return problem && this.redactor.text(problem);
  }

  /** @internal Refuses a pattern that names what nobody who records here has, unless a message matches it. */
  checkNames(pattern: MessagePattern): void {
    const problem = this.whyNever(checkPattern(pattern));
    if (problem === undefined) return;
    throw new UsageError(`No message can match ${formatPattern(pattern, this.redactor)}: ${problem}`);
  }

  /** @internal `listener` hears of each message that comes for an era that is over. */
  onLate(listener: LateListener): () => void {
    return this.#eras.onLate(listener);
  }

  /** @internal Keeps its messages out of the report: they never travelled, or another trace has them too. */
  unreported(): this {
    this.#isReported = false;
    return this;
  }

  /** @internal A closed trace that shares these messages of this one. */
  select(messages: readonly Message[]): Trace {
    const selection = new Trace();
    selection.#recording = this.#recording;
    selection.#vocabulary = this.#vocabulary;
    selection.#narrowings = this.#narrowings;
    selection.#messages = messages;
    selection.#closed = true;
    selection.#truncated = this.#truncated;
    return selection;
  }

  /** @internal A selection that remembers how it was made. */
  narrow(narrowing: Narrowing, messages = this.messages.filter(narrowing.takes)): Trace {
    const trace = this.source?.trace;
    const selection = this.select(messages);
    selection.#narrowings = [...this.#narrowings, narrowing];
    selection.#origin = trace && { trace, revision: trace.revision };
    return selection;
  }

  /** @internal The pattern, with the names that this selection implies. */
  withHints(pattern: MessagePattern): MessagePattern {
    return withHints(pattern, this.#narrowings);
  }

  /** @internal A selection that is judged as a story that may go on. */
  reopened(messages: readonly Message[]): Trace {
    const selection = this.select(messages);
    selection.#closed = false;
    return selection;
  }

  /** @internal Whether a message with these headers belongs to a conversation from before a reset. */
  isLate(headers: Headers): boolean {
    return this.#eras.ofConversation(headers) !== this.era;
  }

  /** @internal Whether the trace still lists this message: it was not late, and there was no reset since. */
  holds(message: Message): boolean {
    return message.recording === this.#recording;
  }

  /**
   * @internal A late or unsampled message is returned like any other, but the trace does not list it.
   * @param era The trace's when the message began to arrive.
   */
  record(record: MessageRecord, era = this.era): Message {
    const home = this.#eras.homeOf(record, era);
    if (home !== this.era) {
      const isKept = home !== undefined && home.recording.messages.length < this.#maxMessages;
      return isKept ? this.#eras.addLate(record, home, this.#inFlight) : this.draft(record);
    }
    if (!this.#overflowed && this.#messages.length >= this.#maxMessages) {
      this.#overflowed = true;
      this.#changed();
    }
    if (this.#overflowed) return this.draft(record);
    const message = this.#recording.add(record);
    if (observations.hasSubscribers && this.#isReported)
      observe<MessageRecorded>({ kind: 'message', message });
    this.#changed(message);
    return message;
  }

  /** @internal A message that the trace does not list, to match patterns against before it is recorded. */
  draft(record: MessageRecord): Message {
    return new Recording(this.redactor, this.#correlate).add(record, 0);
  }

  /** @internal */
  update(message: Message, change: MessageFate): void {
    message.changeFate(change);
    if (this.holds(message)) this.#changed(message);
  }

  /** @internal Counts the message as in flight until `land` has been called as often. */
  launch(message: Message): void {
    this.#inFlight.launch(message, this.holds(message));
  }

  /** @internal */
  land(message: Message): void {
    if (this.#inFlight.land(message)) this.#changed(message);
  }

  /** @internal `listener` hears of each launch and landing, also of a message that the trace leaves out. */
  onFlight(listener: FlightListener): () => void {
    return this.#inFlight.subscribe(listener);
  }

  /** @internal Fails every wait, until the next reset: something that the test depends on has died. */
  interrupt(error: Error): void {
    this.#interruption ??= error;
    for (const listener of [...this.#interruptionListeners]) listener(error);
    this.#changed();
  }

  /** @internal */
  onInterruption(listener: (error: Error) => void): () => void {
    this.#interruptionListeners.add(listener);
    return () => void this.#interruptionListeners.delete(listener);
  }

  /** @internal `listener` hears of each new or changed message, and without one of a reset, an interruption or an overflow. */
  subscribe(listener: (changed?: Message) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @internal */
  refuseIfOverflowed(): void {
    if (!this.#overflowed) return;
    const advice = 'Call reset() more often, or raise maxMessages.';
    throw new LimitError(
      `The trace passed its limit of ${plural(this.#maxMessages, 'message')} and lost the rest. ${advice}`,
    );
  }

  #changed(message?: Message): void {
    this.#revision++;
    if (this.#listeners.size > 0) for (const listener of [...this.#listeners]) listener(message);
  }
}
