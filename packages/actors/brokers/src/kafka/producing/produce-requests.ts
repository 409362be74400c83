import { checkSize } from '../../taps/check-size';
import type { KafkaContext } from '../kafka-context';
import { kafkaEvent, type KafkaEvent } from '../kafka-event';
import type { Call, Plan } from '../tap/follower';
import type { RequestOf, ResponseOf } from '../wire/api';
import type { Produce } from '../wire/apis/records';
import { ATTRIBUTES, readBatches, recordsOf } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { sizeLimit } from '../wire/limits';
import { Refusals } from './refusals';
import { Sequences } from './sequences';
import { Submission, type Offered } from './submission';
import type { Transactions } from './transactions';

type Request = RequestOf<typeof Produce>;
type Response = ResponseOf<typeof Produce>;
type Part = Request['topics'][number]['partitions'][number];
type Answer = Response['topics'][number]['partitions'][number];

/** For a batch of which the faults have left nothing. -1 is how Kafka says that there is no offset. */
function confirmation({ partition }: Part): Answer {
  const none = { baseOffset: -1, logAppendTime: -1, logStartOffset: -1 };
  return { partition, errorCode: ERRORS.NONE, ...none, recordErrors: [], errorMessage: null };
}

function withConfirmed(topics: Response['topics'], emptied: readonly [string, Part][]): Response['topics'] {
  const byName = new Map(topics.map((topic) => [topic.name, topic]));
  for (const [name, part] of emptied) {
    const topic = byName.get(name) ?? { name, partitions: [] };
    byName.set(name, { ...topic, partitions: [...topic.partitions, confirmation(part)] });
  }
  return [...byName.values()];
}

function hasRefusal({ topics }: Response): boolean {
  return topics.some(({ partitions }) => partitions.some(({ errorCode }) => errorCode !== ERRORS.NONE));
}

function* eventsIn(offers: readonly Offered[]): Iterable<KafkaEvent> {
  for (const { events } of offers) yield* events;
}

/** Follows the services' Produce requests, batch by batch. */
export class ProduceRequests {
  readonly #sequences = new Sequences();
  readonly #refusals = new Refusals();
  readonly #read = new WeakMap<Part, Offered>();

  constructor(
    private readonly context: KafkaContext,
    private readonly transactions: Transactions,
  ) {}

  vet({ request }: Call<Request>): Promise<unknown> | undefined {
    const offers = request.topics.flatMap(({ name, partitions }) =>
      partitions.flatMap((part) => this.#offerOf(name, part) ?? []),
    );
    // What a retry is depends on what became of the first attempt.
    const attempts = offers.map(
      ({ sequence, batch, events }) => sequence?.originalOf(batch, events)?.underWay,
    );
    const waits = [this.context.host.prepare(eventsIn(offers)), ...attempts].filter(
      (one) => one !== undefined,
    );
    return waits.length > 0 ? Promise.all(waits) : undefined;
  }

  plan(call: Call<Request>): Plan<Request, Response> {
    const { request } = call;
    const isOneWay = request.acks === 0;
    const submissions: Submission[] = [];
    const emptied: [string, Part][] = [];
    let isChanged = isOneWay;
    const topics = request.topics.flatMap((topic) => {
      const partitions = topic.partitions.flatMap((part) => {
        const records = this.#submit(call, this.#offerOf(topic.name, part), submissions);
        // Left to the weak map, the events would outlive the quick collections.
        this.#read.delete(part);
        if (records === undefined) return part;
        isChanged = true;
        if (records === null) emptied.push([topic.name, part]);
        return records === null ? [] : { ...part, records };
      });
      return partitions.length > 0 ? { ...topic, partitions } : [];
    });
    if (topics.length === 0 && emptied.length > 0)
      return { isOneWay, answer: { topics: withConfirmed([], emptied) } };
    return {
      isOneWay,
      outlivesService: true,
      // Only an answer tells the offsets.
      request: isChanged ? { ...request, acks: isOneWay ? 1 : request.acks, topics } : undefined,
      onResponse: (response) => {
        for (const submission of submissions) this.#answer(submission, response);
        // A broker hangs up on a producer that it cannot tell of a refusal, which makes it look for the leader again.
        if (isOneWay && hasRefusal(response)) call.connection.close();
        return emptied.length > 0
          ? { ...response, topics: withConfirmed(response.topics, emptied) }
          : undefined;
      },
      onLost: () => submissions.forEach((submission) => submission.lost()),
    };
  }

  forget(): void {
    this.#sequences.forget();
    this.#refusals.forget();
  }

  /** Undefined unless it has exactly one batch. The broker refuses anything else. */
  #offerOf(topic: string, part: Part): Offered | undefined {
    const known = this.#read.get(part);
    if (known || !part.records) return known;
    const [batch, another] = readBatches(part.records);
    if (!batch || another || batch.count < 1) return undefined;
    const { log, settings } = this.context;
    const limit = sizeLimit(settings.maxBodyBytes);
    const events = recordsOf(batch, limit).map((record) => {
      checkSize(record.value?.length ?? 0, settings.maxBodyBytes);
      return kafkaEvent(topic, part.partition, record, batch.baseTimestamp);
    });
    const book = log.of(topic, part.partition);
    const offered = { book, batch, events, sequence: this.#sequences.of(batch, book, limit) };
    this.#read.set(part, offered);
    return offered;
  }

  /** Gives what the broker is to get in the batch's place: null for nothing, and undefined for the batch itself. */
  #submit(
    { request: { transactionalId, acks }, connection }: Call<Request>,
    offered: Offered | undefined,
    submissions: Submission[],
  ): Buffer | null | undefined {
    if (offered === undefined) return undefined;
    const { batch, events, sequence } = offered;
    const original = sequence?.originalOf(batch, events);
    if (original) return original.replacement;
    const { producerId, producerEpoch } = batch;
    const transaction =
      batch.attributes & ATTRIBUTES.transactional
        ? this.transactions.join({ transactionalId, producerId, producerEpoch }, connection)
        : undefined;
    const source = { party: connection.party, transaction, isOneWay: acks === 0 };
    const submission = new Submission(this.context, this.#refusals, offered, source);
    const replacement = submission.publish();
    if (replacement !== null) submissions.push(submission);
    return replacement;
  }

  #answer(submission: Submission, { topics }: Response): void {
    const { book } = submission.offered;
    const answer = topics
      .find(({ name }) => name === book.topic)
      ?.partitions.find(({ partition }) => partition === book.partition);
    if (answer === undefined) submission.lost();
    else if (answer.errorCode === ERRORS.NONE) submission.appended(answer.baseOffset);
    else submission.refused(answer.errorCode, answer.errorMessage);
  }
}
