import type { Lane } from '../../adapter';
import type { Party } from '../../broker-event';
import type { RecordedEvent } from '../../recording/recorded-event';
import type { KafkaContext } from '../kafka-context';
import { recordOf, type KafkaEvent } from '../kafka-event';
import type { Bound, PartitionBook } from '../log-book';
import { withSequence, writeBatch, type Batch } from '../wire/batches';
import { errorName, ERRORS } from '../wire/error-codes';
import { place } from './place';
import { conclude, type Refusals, type Treated } from './refusals';
import type { Sent, Sequence } from './sequences';
import type { Transaction } from './transaction';
import { isFencing } from './transactions';

/** Clients send a batch again after these. */
const RETRIABLE = new Set<number>([
  ERRORS.CORRUPT_MESSAGE,
  ERRORS.UNKNOWN_TOPIC_OR_PARTITION,
  ERRORS.LEADER_NOT_AVAILABLE,
  ERRORS.NOT_LEADER_OR_FOLLOWER,
  ERRORS.REQUEST_TIMED_OUT,
  ERRORS.NETWORK_EXCEPTION,
  ERRORS.COORDINATOR_LOAD_IN_PROGRESS,
  ERRORS.COORDINATOR_NOT_AVAILABLE,
  ERRORS.NOT_COORDINATOR,
  ERRORS.NOT_ENOUGH_REPLICAS,
  ERRORS.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
  ERRORS.OUT_OF_ORDER_SEQUENCE_NUMBER,
  ERRORS.CONCURRENT_TRANSACTIONS,
  ERRORS.KAFKA_STORAGE_ERROR,
  ERRORS.UNKNOWN_PRODUCER_ID,
]);

/** One batch of a Produce request, as it was read. */
export interface Offered {
  readonly book: PartitionBook;
  readonly batch: Batch;
  readonly events: readonly KafkaEvent[];
  readonly sequence: Sequence | undefined;
}

export interface Source {
  readonly party: Party;
  readonly transaction: Transaction | undefined;
  /** With acks=0 the producer hears of no refusal. */
  readonly isOneWay: boolean;
}

/** Takes one batch past the faults, and follows what is left of it until the broker has answered. */
export class Submission implements Lane<KafkaEvent, RecordedEvent> {
  /** What goes to the broker, in order. */
  #entries: Bound[] = [];
  /** For each of the producer's records: how many entries there were once it had been published. */
  readonly #ends: number[] = [];
  #isOpen = true;
  #sent: Sent | undefined;
  #endAppend: (() => void) | undefined;

  constructor(
    private readonly context: KafkaContext,
    private readonly refusals: Refusals,
    readonly offered: Offered,
    private readonly source: Source,
  ) {}

  /** Gives what the broker is to get in the batch's place: null for nothing, and undefined for the batch itself. */
  publish(): Buffer | null | undefined {
    const { book, batch, events, sequence } = this.offered;
    const { party, transaction } = this.source;
    const entries = this.#entries;
    for (const event of events) {
      event.transaction = transaction;
      const first = this.refusals.take(this.#sender, event);
      if (first) this.#repeat(first, event);
      else this.context.host.published(party, event, this);
      this.#ends.push(entries.length);
    }
    this.#isOpen = false;
    const replacement = this.#rewritten(sequence?.shifted(batch.baseSequence) ?? batch.baseSequence);
    const growth = entries.length - events.length;
    sequence?.add((this.#sent = { batch, replacement, growth }));
    if (replacement === null) return null;
    this.#endAppend = book.beginAppend();
    if (this.#sent) this.#sent.underWay = book.caughtUp();
    if (transaction) transaction.hasReachedBroker = true;
    return replacement;
  }

  /** What a fault sends later, or to another topic, has no place in the batch. */
  pass(event: KafkaEvent, recorded: RecordedEvent): boolean {
    if (!this.#isOpen || event.topic !== this.offered.book.topic) return false;
    recorded.depart();
    this.#entries.push({ event, recorded, transaction: this.source.transaction });
    return true;
  }

  inject(event: KafkaEvent, recorded: RecordedEvent): boolean {
    return this.pass(event, recorded);
  }

  withhold(): void {}

  appended(baseOffset: number): void {
    const { book, batch, sequence } = this.offered;
    if (sequence?.isTakenForRetry(batch, baseOffset))
      return this.#refused(`the broker took it for a retry of the record at offset ${baseOffset}`, 'never');
    if (this.#sent) this.#sent.baseOffset = baseOffset;
    this.#entries.forEach((entry, index) => place(this.context, book, baseOffset + index, entry));
    for (const { recorded } of this.#entries) recorded.arrive();
    this.#finish();
  }

  refused(errorCode: number, detail: string | null): void {
    const reason = `the broker answered ${errorName(errorCode)}${detail ? ` (${detail})` : ''}`;
    // The Java client splits such a batch, and the others give up.
    const maySplit = errorCode === ERRORS.MESSAGE_TOO_LARGE && this.offered.events.length > 1;
    this.#refused(reason, RETRIABLE.has(errorCode) ? 'likely' : maySplit ? 'perhaps' : 'never');
    if (isFencing(errorCode)) this.source.transaction?.end('aborted');
  }

  lost(): void {
    this.#refused('the connection ended before the broker answered', 'likely');
  }

  get #sender(): unknown {
    return this.source.transaction ?? this.source.party.service;
  }

  #repeat(first: Treated, retry: KafkaEvent): void {
    const { partition } = retry;
    const { transaction } = this.source;
    for (const { event, recorded } of first.entries)
      this.#entries.push({
        event: event === first.event ? retry : { ...event, partition },
        recorded,
        transaction,
      });
  }

  #rewritten(baseSequence: number): Buffer | null | undefined {
    const { batch, events } = this.offered;
    const entries = this.#entries;
    if (entries.length === 0) return null;
    if (entries.length === events.length && entries.every(({ event }, index) => event === events[index]))
      return baseSequence === batch.baseSequence ? undefined : withSequence(batch, baseSequence);
    return writeBatch(
      { ...batch, baseSequence, lastOffsetDelta: entries.length - 1 },
      entries.map(({ event }, index) => recordOf(event, index, batch.baseTimestamp)),
    );
  }

  #refused(reason: string, retry: 'likely' | 'perhaps' | 'never'): void {
    const entries = this.#entries;
    if (this.#sent) this.offered.sequence?.remove(this.#sent);
    // A retry of a record from before a reset could not be told from the next test's own.
    if (retry === 'never' || this.source.isOneWay || entries[0]?.recorded.period.isOver) {
      for (const { recorded } of entries) conclude(recorded, reason);
    } else {
      const records = this.offered.events.map((event, index) => ({
        event,
        entries: entries.slice(this.#ends[index - 1] ?? 0, this.#ends[index]),
      }));
      this.refusals.add(this.#sender, records, reason, retry === 'likely');
    }
    this.#finish();
  }

  #finish(): void {
    this.#entries = [];
    if (this.#sent) this.#sent.underWay = undefined;
    this.#endAppend?.();
  }
}
