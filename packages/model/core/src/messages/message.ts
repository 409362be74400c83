import { inspect } from 'node:util';
import { clock } from '@rehearsal/support';
import { inferTemplate } from '../patterns/path-template';
import type { Redactor } from '../secrets/redactor';
import type { Violation } from '../violation';
import { refuseIfJudging } from './beyond-spans';
import { changedFate, type RareFate } from './changed-fate';
import { describeMessage, printableMessage } from './describe-message';
import { isFailureStatus } from './failure-status';
import { HEADER_ITEMS_FIELD } from './header-items-field';
import type { Item } from './item';
import { itemsByName } from './items-by-name';
import { joinedBytes } from './joined-bytes';
import type { HomeOf } from './message-home';
import type {
  Content,
  Delivery,
  Headers,
  MessageFate,
  MessageKind,
  Outcome,
  Receiver,
  RecordOf,
  Summary,
} from './message-parts';
import { callsProcedure, isProbing } from './procedures';
import { frozenRecord, keyOf, TOMBSTONE } from './record-parts';
import { summaryOf } from './summary';

const NONE: readonly never[] = Object.freeze([]);
const NO_FIELDS = Object.freeze({});

export type MessageRecord = RecordOf<Message>;

/** Never throws: what it cannot read becomes a violation. Share one function between messages, to save memory. */
export type ContentReader = (message: Message) => Content;

export type MessageHome = HomeOf<Message>;

/** One request, response, fault, event or frame, as a trace recorded it. */
export class Message {
  /** Its place in the trace that recorded it, from 1. */
  readonly id: number;
  /** Milliseconds since 1970, with a fraction. */
  readonly time: number;
  #record: MessageRecord;
  readonly #recording: MessageHome;
  // Most messages change in these four alone, which are therefore kept apart from the rest of the fate.
  #outcome: Outcome;
  #deliveries: readonly Delivery[];
  #partition: number | undefined;
  #offset: number | undefined;
  #fate: RareFate;
  #flightSlot = 0;
  #summary: Summary | undefined;
  #isServed = false;
  // Decoded payloads are many times the size of their bytes, so a long trace must be able to let them go.
  #decoded: WeakRef<Content> | undefined;

  /** @internal */
  constructor(id: number, record: MessageRecord, recording: MessageHome) {
    this.id = id;
    this.time = record.time ?? clock.now();
    this.#record = record;
    this.#outcome = record.outcome ?? 'delivered';
    this.#deliveries = record.deliveries ?? NONE;
    this.#partition = record.partition;
    this.#offset = record.offset;
    this.#fate = record;
    this.#recording = recording;
  }

  get kind(): MessageKind {
    const { kind } = this.#record;
    return kind === 'response' ? (this.#summarised().kind ?? kind) : kind;
  }

  /** Whether it is a reply that reports a failure: a SOAP fault, an HTTP status from 400, or a gRPC status but OK. */
  get failed(): boolean {
    if (this.kind !== 'response') return this.kind === 'fault';
    // No contract has read a message that was written by hand, or stored without this field.
    return this.#summarised().failed ?? isFailureStatus(this.status);
  }

  /** The sender's role; undefined when it cannot be known. */
  get from(): string | undefined {
    return this.#record.from;
  }

  /** The receiver's role. For an event, the first consumer's: `deliveries` has them all. */
  get to(): string | undefined {
    return this.#record.to ?? this.deliveries[0]?.to;
  }

  get fromService(): string | undefined {
    return this.#record.fromService;
  }

  get toService(): string | undefined {
    return this.#record.toService ?? this.deliveries[0]?.toService;
  }

  /** For an event, its topic or routing key, unless a contract, a CloudEvent or `operationField` names it. An answer has its request's. */
  get operation(): string | undefined {
    return this.#record.operation ?? (this.answers ?? this.stream)?.operation ?? this.#summarised().operation;
  }

  /** Its operation without the ids that differ from run to run, such as `PUT /charges/{id}`. */
  get template(): string | undefined {
    const { operation, route } = this;
    return operation === undefined || route !== undefined || this.isOfProcedure
      ? operation
      : inferTemplate(operation);
  }

  /** `'default'` when nothing in the message ties it to others. */
  get conversation(): string {
    return this.#record.conversation ?? this.#recording.conversations.nameOf(this);
  }

  /** The request that this reply answers, or the event that this event answers. */
  get answers(): Message | undefined {
    return this.#record.answers;
  }

  /** On a frame of server-sent events, a WebSocket or a gRPC stream: the request that opened the stream. */
  get stream(): Message | undefined {
    return this.#record.stream;
  }

  get method(): string | undefined {
    return this.#record.method;
  }

  /** The path and query of a request; the topic or routing key of an event. */
  get url(): string | undefined {
    return this.#record.url;
  }

  /** A Kafka record's key: text, the value that its schema decodes, or else bytes. */
  get key(): unknown {
    return keyOf(this.#record, this);
  }

  /** A Kafka record's partition, once that is known. */
  get partition(): number | undefined {
    return this.#partition;
  }

  /** A Kafka record's offset, once the broker has told it. */
  get offset(): number | undefined {
    return this.#offset;
  }

  get status(): number | undefined {
    return this.#record.status;
  }

  get outcome(): Outcome {
    return this.#outcome;
  }

  /** Why it failed, or another remark for a person. */
  get note(): string | undefined {
    // An empty one takes an earlier one back.
    return this.#fate.note || undefined;
  }

  /** The faults that were injected into it, such as `delay`. */
  get injected(): readonly string[] {
    return this.#fate.injected ?? NONE;
  }

  /** Who received an event, and what each made of it. */
  get deliveries(): readonly Delivery[] {
    return this.#deliveries;
  }

  /** Whether a mock sent or served it. */
  get mocked(): boolean {
    return this.#record.mocked ?? false;
  }

  /** The transport's headers, with names in lower case. */
  get headers(): Headers {
    return this.#record.headers ?? NO_FIELDS;
  }

  /** The headers that came after the body. */
  get trailers(): Headers {
    return this.#record.trailers ?? NO_FIELDS;
  }

  /** The payload's bytes as they travelled. */
  get raw(): Buffer {
    if (this.span !== undefined) refuseIfJudging();
    return joinedBytes(this.#record.raw);
  }

  get body(): Item | undefined {
    if (this.span !== undefined) refuseIfJudging();
    return this.content.body?.bodyOf(this);
  }

  /** The SOAP header blocks, by name. */
  get soapHeaders(): Readonly<Record<string, Item>> {
    return itemsByName(this.headerItems, this.redactor.below(HEADER_ITEMS_FIELD));
  }

  /** A REST request's path parameters. */
  get path(): Readonly<Record<string, unknown>> {
    return this.content.path ?? NO_FIELDS;
  }

  /** A REST request's query parameters. */
  get query(): Readonly<Record<string, unknown>> {
    return this.content.query ?? NO_FIELDS;
  }

  /** Every way in which it breaks its contract. */
  get violations(): readonly Violation[] {
    return this.#summarised().violations ?? NONE;
  }

  /** @internal */
  get rawKey(): Buffer | undefined {
    return this.#record.rawKey;
  }

  /** @internal The first consumer's. */
  get group(): string | undefined {
    return this.#record.group ?? this.deliveries[0]?.group;
  }

  /** @internal */
  get isTombstone(): boolean {
    return this.#record.raw === TOMBSTONE;
  }

  /** @internal Set if it was made from spans. */
  get span(): string | undefined {
    return this.#record.span;
  }

  /** @internal The request that it answers or is a frame of; otherwise itself. */
  get opener(): Message {
    return this.#record.answers ?? this.#record.stream ?? this;
  }

  /** @internal Whether it goes the way of its request. */
  get isFromCaller(): boolean {
    return this.opener === this || (this.answers === undefined && this.from !== this.opener.to);
  }

  /** @internal Whether it belongs to a call that is named by its service and method, and ends with a status of its own. */
  get isOfProcedure(): boolean {
    return callsProcedure(this.opener.#record, this);
  }

  /** @internal Whether it belongs to a service's own health check or reflection call. It counts only where it is named. */
  get isProbe(): boolean {
    return isProbing(this.opener.#record);
  }

  /** @internal Whether its body is a procedure's bytes that no contract reads, where a secret cannot be told. */
  get isUndescribed(): boolean {
    return this.isOfProcedure && this.content.isOpaque === true && Buffer.isBuffer(this.content.body?.value);
  }

  /** @internal Whether it is a frame whose stream was opened before a reset, or in another trace. */
  get isOfEarlierStream(): boolean {
    return (this.stream ?? this).#recording !== this.#recording;
  }

  /** @internal */
  get headerItems(): readonly Item[] {
    return this.content.headerItems ?? NONE;
  }

  /** @internal */
  get content(): Content {
    const known = this.#known();
    const content = known ?? this.peek();
    if (known === undefined) this.#decoded = new WeakRef(content);
    return content;
  }

  /** @internal The content, for one look. A weak reference would keep it until a full collection, which is dear. */
  peek(): Content {
    const known = this.#known();
    const content = known ?? (this.#record.content as ContentReader)(this);
    if (known === undefined) this.remember(content);
    return content;
  }

  /** @internal */
  get correlationIds(): readonly string[] {
    return this.#summarised().correlationIds ?? NONE;
  }

  /** @internal Whether a mock has decided what to do with this request. */
  get isServed(): boolean {
    return this.#isServed;
  }

  /** @internal */
  noteServed(): void {
    this.#isServed = true;
  }

  /** @internal Where its trace's `Flights` has it, while it is in flight. */
  get flightSlot(): number {
    return this.#flightSlot;
  }

  /** @internal */
  set flightSlot(slot: number) {
    this.#flightSlot = slot;
  }

  /** @internal */
  get isMarkedUnread(): boolean {
    return this.#summarised().unread !== undefined;
  }

  /** @internal The state of a Kafka record's transaction, unless that was committed. */
  get uncommitted(): 'open' | 'aborted' | undefined {
    return this.#record.transaction?.state === 'committed' ? undefined : this.#record.transaction?.state;
  }

  /** @internal */
  get releasedAt(): number | undefined {
    return this.#fate.releasedAt;
  }

  /** @internal */
  get meantFor(): readonly Receiver[] {
    return this.#fate.meantFor ?? NONE;
  }

  /** @internal */
  get strandedIn(): string | undefined {
    return this.#fate.strandedIn ?? undefined;
  }

  /** @internal The method and path that a contract or a role's `routes` give its operation. */
  get route(): string | undefined {
    return this.opener.#summarised().route;
  }

  /** @internal What it goes by apart from a request that it answers: an event's topic, and the name that its content gives. */
  get otherNames(): readonly string[] {
    const { kind, url, content } = this.#record;
    if (kind !== 'event' || url === undefined) {
      // So a frame need not be decoded for its name, and has it even if it cannot be.
      if (this.opener !== this && this.isOfProcedure) return this.opener.otherNames;
      return content ? (this.#summarised().otherNames ?? NONE) : NONE;
    }
    const { operation = url, otherNames = NONE } = this.#summarised();
    return [url, operation, ...otherNames];
  }

  /** @internal */
  get matched(): unknown {
    return this.#summarised().matched;
  }

  /** @internal What every text prints after `#`. It is the id, but a run's mock goes by the run's numbers. */
  get number(): string {
    return this.#recording.numberOf(this);
  }

  /** @internal Itself, or for a message of a run's mock, the same message in the run's trace. */
  get original(): Message {
    return this.#record.original ?? this.#recording.originalOf(this) ?? this;
  }

  /** @internal */
  get recording(): MessageHome {
    return this.#recording;
  }

  /** @internal */
  get redactor(): Redactor {
    return this.#recording.redactor;
  }

  /** @internal Everything needed to record it again, as it now stands. */
  toRecord(): MessageRecord {
    const { outcome, note, injected, deliveries, releasedAt, meantFor, time, partition, offset } = this;
    const fate = { outcome, note, injected, deliveries, releasedAt, meantFor, time };
    const place = (partition ?? offset) === undefined ? undefined : { partition, offset };
    // Adding fields after a spread is a slow path in V8.
    return Object.assign({}, frozenRecord(this.#record), fate, place);
  }

  /** @internal Go through the recorder, so that waiters hear of the change, unless another change is about to follow. */
  changeFate(change: MessageFate): void {
    this.#outcome = change.outcome ?? this.#outcome;
    this.#deliveries = change.deliveries ?? this.#deliveries;
    this.#partition = change.partition ?? this.#partition;
    this.#offset = change.offset ?? this.#offset;
    this.#fate = changedFate(this.#fate, change);
  }

  /** @internal For a second actor on the same trace, which knows more of the message than the one that sent it. */
  amend(change: Partial<MessageRecord>): void {
    this.#record = { ...this.#record, ...change };
    this.#summary = this.#decoded = undefined;
    this.#recording.noteAmended(this);
  }

  /** @internal Saves decoding again what the actor has just decoded. */
  remember(content: Content): void {
    this.#recording.latest = this;
    this.#recording.latestContent = content;
  }

  /** What a runner prints, with secrets redacted. */
  get toJSON(): () => Record<string, unknown> {
    return () => printableMessage(this);
  }

  /** @internal So that vitest prints it, and not a copy: see `Item`. */
  get [Symbol.toStringTag](): string {
    return 'Message';
  }

  /** One line, with secrets redacted: `#2 supermarket -> registry addSupermarket { ... }`. */
  toString(): string {
    return describeMessage(this);
  }

  /** @internal */
  [inspect.custom](): string {
    return `Message ${inspect(this.toJSON(), { depth: 8 })}`;
  }

  #known(): Content | undefined {
    const { content } = this.#record;
    if (typeof content !== 'function') return content ?? NO_FIELDS;
    return this.#recording.latest === this ? this.#recording.latestContent : this.#decoded?.deref();
  }

  #summarised(): Summary {
    return (this.#summary ??= summaryOf(this.peek()));
  }
}
