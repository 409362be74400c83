import type { KafkaContext } from '../kafka-context';
import { follow, type Call, type Connection, type Follower, type Plan } from '../tap/follower';
import type { RequestOf, ResponseOf } from '../wire/api';
import { Fetch } from '../wire/apis/records';
import { EndTxn, InitProducerId, TxnOffsetCommit } from '../wire/apis/transactions';
import { ATTRIBUTES, readBatches, recordsOf } from '../wire/batches';
import { ERRORS } from '../wire/error-codes';
import { Transaction, type TransactionOwner } from './transaction';

type End = RequestOf<typeof EndTxn>;

/** From this version of EndTxn, the broker learns of a transaction only by its records and offsets. */
const IMPLICIT_SINCE = 5;
const COMMIT_MARKER = 1;

/** The broker has aborted the transaction, since it took too long or another producer has taken over. */
export function isFencing(errorCode: number): boolean {
  return errorCode === ERRORS.INVALID_PRODUCER_EPOCH || errorCode === ERRORS.PRODUCER_FENCED;
}

function keyOf({ producerId, producerEpoch }: TransactionOwner): string {
  return `${producerId} ${producerEpoch}`;
}

/** The open transactions, and every way in which the end of one shows. */
export class Transactions {
  readonly followers: Follower[] = [
    follow(EndTxn, { plan: (call) => this.#ending(call) }),
    follow(TxnOffsetCommit, { plan: ({ request }) => void (this.#of(request).hasReachedBroker = true) }),
    follow(InitProducerId, {
      plan: ({ request: { transactionalId } }) => ({
        outlivesService: true,
        onResponse: ({ errorCode }) => this.#abortAllOf(errorCode === ERRORS.NONE ? transactionalId : null),
      }),
    }),
    follow(Fetch, { plan: () => ({ onResponse: (response) => this.#fetched(response) }) }),
  ];
  readonly #open = new Map<string, Transaction>();
  readonly #watched = new WeakSet<Connection>();

  constructor(private readonly context: KafkaContext) {}

  /** The transaction that a batch on this connection is part of. */
  join(owner: TransactionOwner, connection: Connection): Transaction {
    const transaction = this.#of(owner);
    transaction.attend(connection);
    if (!this.#watched.has(connection))
      connection.onClose(() => this.#open.forEach((one) => one.leave(connection)));
    this.#watched.add(connection);
    return transaction;
  }

  forget(): void {
    for (const transaction of this.#open.values()) transaction.forget();
  }

  #of({ transactionalId, producerId, producerEpoch }: TransactionOwner): Transaction {
    const owner = { transactionalId, producerId, producerEpoch };
    const transaction = this.#open.get(keyOf(owner)) ?? new Transaction(owner, (one) => this.#ended(one));
    this.#open.set(keyOf(owner), transaction);
    return transaction;
  }

  #ended(transaction: Transaction): void {
    const { log, host } = this.context;
    this.#open.delete(keyOf(transaction.owner));
    log.ended(transaction.placed);
    if (transaction.state === 'committed')
      for (const { entry } of transaction.placed) host.offerToMocks(entry.recorded, entry.event);
  }

  #abortAllOf(transactionalId: string | null): void {
    if (transactionalId === null) return;
    for (const transaction of this.#open.values())
      if (transaction.owner.transactionalId === transactionalId) transaction.end('aborted');
  }

  #ending({ request, head }: Call<End>): Plan<End, ResponseOf<typeof EndTxn>> | undefined {
    const transaction = this.#open.get(keyOf(request));
    if (transaction === undefined) return undefined;
    const appends = [...transaction.firstOffsets.keys()].map((book) => book.beginAppend());
    const finish = (): void => appends.forEach((end) => end());
    // The broker refuses to commit what it has never heard of, and an abort of nothing comes to the same.
    const isVoid = request.isCommitted && head.version >= IMPLICIT_SINCE && !transaction.hasReachedBroker;
    return {
      request: isVoid ? { ...request, isCommitted: false } : undefined,
      outlivesService: true,
      onResponse: ({ errorCode }) => {
        if (errorCode === ERRORS.NONE) transaction.end(request.isCommitted ? 'committed' : 'aborted');
        else if (isFencing(errorCode)) transaction.end('aborted');
        finish();
      },
      onLost: finish,
    };
  }

  /** Nobody is told when the broker ends a transaction for taking too long. */
  #fetched({ topics }: ResponseOf<typeof Fetch>): void {
    for (const transaction of this.#open.values()) {
      const { producerId } = transaction.owner;
      for (const [book, first] of transaction.firstOffsets) {
        const fetched = topics
          .find(({ name }) => name === book.topic)
          ?.partitions.find(({ partition }) => partition === book.partition);
        if (!fetched?.records) continue;
        if (
          fetched.abortedTransactions?.some(
            (one) => one.producerId === producerId && one.firstOffset === first,
          )
        )
          transaction.end('aborted');
        const marker = readBatches(fetched.records).find(
          (one) =>
            one.producerId === producerId && one.attributes & ATTRIBUTES.control && one.baseOffset > first,
        );
        const type = marker && recordsOf(marker, marker.bytes.length)[0]?.key?.at(-1);
        if (type !== undefined) transaction.end(type === COMMIT_MARKER ? 'committed' : 'aborted');
      }
    }
  }
}
