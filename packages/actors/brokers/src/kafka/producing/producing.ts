import type { RecordedEvent } from '../../recording/recorded-event';
import type { Estate } from '../estate/estate';
import type { KafkaContext } from '../kafka-context';
import type { KafkaEvent } from '../kafka-event';
import { follow, type Follower } from '../tap/follower';
import { CreatePartitions } from '../wire/apis/admin';
import { Produce } from '../wire/apis/records';
import { DeleteTopics } from '../wire/apis/topics';
import { ERRORS } from '../wire/error-codes';
import { OwnProducer } from './own-producer';
import { ProduceRequests } from './produce-requests';
import { Transactions } from './transactions';

/** A record's way into Kafka. */
export class Producing {
  readonly followers: Follower[];
  readonly #transactions: Transactions;
  readonly #requests: ProduceRequests;
  readonly #own: OwnProducer;

  constructor(context: KafkaContext, estate: Pick<Estate, 'vet'>) {
    this.#transactions = new Transactions(context);
    this.#own = new OwnProducer(context, (topic) => estate.vet(topic));
    const requests = (this.#requests = new ProduceRequests(context, this.#transactions));
    this.followers = [
      follow(Produce, { vet: (call) => requests.vet(call), plan: (call) => requests.plan(call) }),
      follow(DeleteTopics, {
        plan: () => ({
          onResponse: ({ topics }) => {
            for (const { name, errorCode } of topics) {
              if (name === null || errorCode !== ERRORS.NONE) continue;
              context.log.deleted(name);
              context.cluster.forgetTopic(name);
            }
          },
        }),
      }),
      follow(CreatePartitions, {
        plan: ({ request }) => ({
          onResponse: () => request.topics.forEach(({ name }) => context.cluster.forgetTopic(name)),
        }),
      }),
      ...this.#transactions.followers,
    ];
  }

  /** Before the test or a mock publishes, so that patterns and faults know the record's partition. */
  vet(event: KafkaEvent): Promise<unknown> {
    return this.#own.address(event);
  }

  /**
   * Appends on our own connection, and enters the offset in the log book.
   * @param onlyFor The consumer for which this is a copy.
   */
  async send(event: KafkaEvent, recorded: RecordedEvent, onlyFor?: object): Promise<void> {
    const { transaction } = event;
    if (onlyFor || !transaction || transaction.state === 'committed')
      return this.#own.send({ event, recorded, onlyFor });
    if (transaction.state === 'aborted') return recorded.abort();
    // The record has missed its batch, and only its producer can add to a transaction.
    return new Promise((resolve) =>
      transaction.afterEnd(recorded, () =>
        resolve(transaction.state === 'committed' ? this.#own.send({ event, recorded }) : undefined),
      ),
    );
  }

  endPeriod(): void {
    this.#requests.forget();
    this.#transactions.forget();
  }
}
