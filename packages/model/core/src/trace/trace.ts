import { inspect } from 'node:util';
import { checkCount, checkOptionNames, DONE, UsageError, type Done } from '@rehearsal/support';
import { judgingBy, needsBodies } from '../messages/beyond-spans';
import type { Message } from '../messages/message';
import { formatPattern } from '../patterns/explain';
import { countsMessage } from '../patterns/choose-messages';
import { checkPattern, type MessagePattern } from '../patterns/message-pattern';
import { predicateAnswer } from '../patterns/predicate-answer';
import { refuseBodyPattern } from '../patterns/unknown-to-spans';
import { checkPaths, Redactor } from '../secrets/redactor';
import { expectAwait } from '../testing/expect-await';
import type { ROLES, RunTypes } from '../typing/run-types';
import type { MessageFor, PatternFor } from '../typing/typed-pattern';
import { castOf } from '../vocabulary/unknown-party';
import type { Vocabulary } from '../vocabulary/vocabulary';
import type { Correlation } from './conversation-index';
import type { Era } from './era';
import type { Eras } from './eras';
import type { Feed } from './feed';
import { untilServed } from './held-messages';
import { addOutlines, type MessageOutline } from './message-outline';
import { whyNeverAmong, withHints, type Narrowing } from './narrowing';
import { Recorder } from './recorder';
import { Recording } from './recording';
import { describeGaps, gapsByConversation, type Gap, type SpanSource } from './span-source';
import {
  formatNamed,
  importTrace,
  LOAD_OPTION_NAMES,
  type LoadOptions,
  type SaveOptions,
} from './trace-formats';
import { waitForMessages, waitUntilSettled } from './trace-waits';
import type { SettleOptions, Waited, WaitOptions } from './wait-options';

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
export class Trace<out Roles extends RunTypes = RunTypes> implements Iterable<Message> {
  /** Only a type, by which the patterns for a typed run's trace are checked. */
  declare readonly [ROLES]: Roles;
  readonly #recorder: Recorder;
  #vocabulary: Vocabulary;
  #narrowings: readonly Narrowing[] = [];
  /** The live trace that it was selected from, and that one's revision then. */
  #origin: { readonly trace: Trace; readonly revision: number } | undefined;
  /** What it shows in place of its own recording. */
  #selected: { readonly recording: Recording; readonly messages: readonly Message[] } | undefined;
  #closed = false;
  #truncated = false;
  #gaps: readonly Gap[] = [];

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
    if (messages instanceof Trace) [trace.#vocabulary, trace.#gaps] = [messages.#vocabulary, messages.gaps];
    if (options?.correlate !== undefined && trace.messages.some(({ span }) => span !== undefined))
      throw needsBodies('The option "correlate"');
    return trace;
  }

  /** A closed trace from a file that `save` wrote, or from OpenTelemetry spans in an OTLP file. */
  static async load(file: string, options: LoadOptions = {}): Promise<Trace> {
    checkOptionNames('Trace.load', options, LOAD_OPTION_NAMES);
    const trace = Trace.from([]);
    trace.#vocabulary.isFromFile = true;
    const { truncated, roles, spans } = await importTrace(file, trace.#recording, options);
    trace.#gaps = spans?.gaps ?? [];
    trace.#vocabulary.heardInSpans = spans && new Set(spans.heard);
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

  /** Whether messages may be missing: its file was cut off, or some of the spans that it was made from are not there. */
  get incomplete(): boolean {
    return this.#truncated || this.gaps.length > 0;
  }

  /** The requests that await a reply and the events that await delivery. */
  get inFlight(): readonly Message[] {
    return this.#recorder.inFlight;
  }

  [Symbol.iterator](): Iterator<Message> {
    return this.messages[Symbol.iterator]();
  }

  /** A closed trace of the messages that match a pattern or pass a test. A pattern that cannot match is refused. */
  filter<Own extends RunTypes, const Given>(
    this: Trace<Own>,
    wanted: PatternFor<Own, Given> | ((message: Message) => boolean),
  ): Trace<Own>;
  filter(wanted: MessagePattern | ((message: Message) => boolean)): Trace {
    if (typeof wanted === 'function')
      return this.narrow({
        takes: (message) => predicateAnswer(judgingBy('This filter', () => wanted(message))),
      });
    this.checkAnswerable(checkPattern(wanted));
    const selection = this.narrow({
      takes: (message) => countsMessage(wanted, message),
      hint: () => wanted,
    });
    if (selection.length === 0) this.checkNames(wanted);
    return selection;
  }

  /** A closed trace for each conversation, in the order in which they began. */
  conversations(): Trace<Roles>[];
  conversations(): Trace[] {
    const groups = new Map<string, Message[]>();
    for (const message of this.messages) {
      const group = groups.get(message.conversation);
      if (group) group.push(message);
      else groups.set(message.conversation, [message]);
    }
    const gaps = gapsByConversation(this.gaps);
    return [...groups].map(([name, messages]) => {
      const selection = this.narrow({ takes: ({ conversation }) => conversation === name }, messages);
      selection.#gaps = gaps(name);
      return selection;
    });
  }

  /** @internal The conversations that lack no span, as one closed trace. */
  withoutGaps(): Trace {
    const gaps = gapsByConversation(this.gaps);
    const selection = this.narrow({ takes: ({ conversation }) => gaps(conversation).length === 0 });
    selection.#gaps = this.gaps.filter(({ conversation }) => conversation === undefined);
    return selection;
  }

  /** A closed copy, which later events do not change. */
  snapshot(): Trace<Roles>;
  snapshot(): Trace {
    const copy = this.select([]);
    const recording = new Recording(this.redactor);
    recording.vocabulary = this.#vocabulary;
    copy.#selected = { recording, messages: recording.messages };
    addOutlines(recording, this.messages, true);
    return copy;
  }

  /** Resolves to the first matching message, or with `count` to that many, as soon as they are there. */
  waitFor<Own extends RunTypes, const Given, Options>(
    this: Trace<Own>,
    pattern: PatternFor<Own, Given>,
    options?: [Options] extends [unknown] ? WaitOptions : Options,
  ): Promise<Waited<MessageFor<Own, Given>, NoInfer<Options>>>;
  waitFor(pattern: MessagePattern, options: WaitOptions = {}): Promise<Message | Message[] | undefined> {
    return expectAwait('waitFor', this.#waitFor(pattern, options));
  }

  async #waitFor(pattern: MessagePattern, options: WaitOptions): Promise<Message | Message[] | undefined> {
    this.checkAnswerable(checkPattern(pattern));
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

  /** Writes JSON Lines, or with `format: 'otlp'` OpenTelemetry spans, with secrets redacted. */
  async save(file: string, options: SaveOptions = {}): Promise<void> {
    checkOptionNames('save', options, ['format']);
    const { names, isComplete } = this.roles;
    const heard = this.#vocabulary.heardInSpans;
    await formatNamed(options.format).write(file, [...this.messages], {
      truncated: this.#truncated,
      roles: isComplete ? names : undefined,
      spans: heard && { heard: [...heard], gaps: this.gaps },
    });
  }

  /** Forgets every message. What still comes of the conversations so far is left out, unless they were set-up. */
  reset(): Done {
    this.#selected = undefined;
    this.#recorder.reset();
    return DONE;
  }

  /** One line for each message, with secrets redacted. */
  toString(): string {
    return this.messages.join('\n');
  }

  /** What a runner prints. */
  get toJSON(): () => string[] {
    return () => this.messages.map(String);
  }

  /** @internal So that vitest prints it, and not a copy: see `Item`. */
  get [Symbol.toStringTag](): string {
    return 'Trace';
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

  /** @internal Set on a live trace that spans fill. */
  get spanSource(): SpanSource | undefined {
    return this.#recorder.spanSource;
  }

  /** @internal */
  get gaps(): readonly Gap[] {
    return this.spanSource?.gaps ?? this.#gaps;
  }

  /** @internal The sentences that tell of its gaps, if it has any. */
  get missingSpans(): string | undefined {
    return describeGaps(this.gaps);
  }

  /** @internal Whether it is made from spans alone, and so has no bodies. */
  get isOfSpans(): boolean {
    const { messages } = this.#recording;
    const areOfSpans = (): boolean => messages.length > 0 && messages.every(({ span }) => span !== undefined);
    return this.#vocabulary.heardInSpans !== undefined || areOfSpans();
  }

  /** @internal Refuses a pattern that needs a body where there are none, whatever the rest of it would match. */
  checkAnswerable(pattern: object, owner?: string): void {
    if (this.isOfSpans) refuseBodyPattern(pattern, owner);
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
    selection.#gaps = this.gaps;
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
    selection.#gaps = [];
    return selection;
  }

  get #recording(): Recording {
    return this.#selected?.recording ?? this.#recorder.recording;
  }
}
