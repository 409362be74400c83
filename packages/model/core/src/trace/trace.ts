import { inspect } from 'node:util';
import { checkCount, checkOptionNames, UsageError } from '@rehearsal/support';
import type { Message } from '../messages/message';
import { formatPattern } from '../patterns/explain';
import { checkPattern, matchesPattern, type MessagePattern } from '../patterns/message-pattern';
import { predicateAnswer } from '../patterns/predicate-answer';
import { checkPaths, Redactor } from '../secrets/redactor';
import { castOf } from '../vocabulary/unknown-party';
import type { Vocabulary } from '../vocabulary/vocabulary';
import type { Correlation } from './conversation-index';
import type { Era } from './era';
import type { Eras } from './eras';
import type { Feed } from './feed';
import { untilServed } from './held-messages';
import { addOutlines, type MessageOutline } from './message-outline';
import { whyNeverAmong, withHints, type Narrowing } from './narrowing';
import { readTraceFile } from './read-trace-file';
import { Recorder } from './recorder';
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

/** How a trace is drawn from a live one, so that an assertion on it can speak for messages that are still to come. */
export interface LiveSource {
  readonly trace: Trace;
  readonly takes: (message: Message) => boolean;
}

/** The messages that were seen, in order. Clients, mocks, interceptors and brokers can share one. */
export class Trace implements Iterable<Message> {
  readonly #recorder: Recorder;
  #vocabulary: Vocabulary;
  #narrowings: readonly Narrowing[] = [];
  /** The live trace that it was selected from, and that one's revision then. */
  #origin: { readonly trace: Trace; readonly revision: number } | undefined;
  /** What it shows in place of its own recording. */
  #selected: { readonly recording: Recording; readonly messages: readonly Message[] } | undefined;
  #closed = false;
  #truncated = false;

  constructor(options: TraceOptions = {}) {
    checkOptionNames('Trace', options, ['redact', 'correlate', 'maxMessages']);
    this.#recorder = new Recorder({
      maxMessages: checkCount('maxMessages', options.maxMessages ?? 2_000_000),
      redactor: new Redactor(checkPaths(options.redact ?? [])),
      correlate: options.correlate,
    });
    this.#vocabulary = this.#recorder.vocabulary;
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
    this.feed.refuseIfOverflowed();
    return (this.#selected ?? this.#recorder.recording).messages;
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
    return this.#recorder.inFlight;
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
    const recording = new Recording(this.redactor);
    recording.vocabulary = this.#vocabulary;
    copy.#selected = { recording, messages: recording.messages };
    addOutlines(recording, this.messages, true);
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
    this.#selected = undefined;
    this.#recorder.reset();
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

  /** @internal For actors alone. */
  get recorder(): Recorder {
    return this.#recorder;
  }

  /** @internal */
  get feed(): Feed {
    return this.#recorder.feed;
  }

  /** @internal */
  get redactor(): Redactor {
    return this.#recording.redactor;
  }

  /** @internal Changes at each reset. An actor notes it when a message starts to arrive. */
  get era(): Era {
    return this.eras.current;
  }

  /** @internal */
  get eras(): Eras {
    return this.#recorder.eras;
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
    const { trace, revision } = this.#origin ?? {
      trace: this,
      revision: this.#closed ? -1 : this.feed.revision,
    };
    if (trace.feed.revision !== revision) return undefined;
    return { trace, takes: (message) => this.#narrowings.every(({ takes }) => takes(message)) };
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

  /** @internal A closed trace that shares these messages of this one. */
  select(messages: readonly Message[]): Trace {
    const selection = new Trace();
    selection.#selected = { recording: this.#recording, messages };
    selection.#vocabulary = this.#vocabulary;
    selection.#narrowings = this.#narrowings;
    selection.#closed = true;
    selection.#truncated = this.#truncated;
    return selection;
  }

  /** @internal A selection that remembers how it was made. */
  narrow(narrowing: Narrowing, messages = this.messages.filter(narrowing.takes)): Trace {
    const trace = this.source?.trace;
    const selection = this.select(messages);
    selection.#narrowings = [...this.#narrowings, narrowing];
    selection.#origin = trace && { trace, revision: trace.feed.revision };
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

  get #recording(): Recording {
    return this.#selected?.recording ?? this.#recorder.recording;
  }
}
