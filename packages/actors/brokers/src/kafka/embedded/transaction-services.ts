import { AddOffsetsToTxn, AddPartitionsToTxn } from '../wire/apis/transaction-parts';
import { EndTxn, InitProducerId } from '../wire/apis/transactions';
import type { Groups } from './groups';
import {
  attempt,
  failure,
  outcomeOf,
  perPartition,
  serve,
  type Caller,
  type ErrorName,
  type Service,
} from './service';
import type { Topics } from './topics';
import type { Transactions } from './transactions';

/** Version 5 belongs to the second protocol of transactions, which clients use only if the broker announces it. */
export const NEWEST_TRANSACTION_VERSION = 4;

function fenced({ version }: Caller, knownSince: number): ErrorName {
  return version >= knownSince ? 'PRODUCER_FENCED' : 'INVALID_PRODUCER_EPOCH';
}

export function transactionServices(topics: Topics, groups: Groups, transactions: Transactions): Service[] {
  return [
    serve(InitProducerId, ({ transactionalId, transactionTimeoutMs, ...identity }, caller) =>
      transactionalId === null
        ? transactions.newProducer()
        : attempt(() =>
            transactions.takeOver({ transactionalId, ...identity }, transactionTimeoutMs, fenced(caller, 4)),
          ),
    ),

    serve(AddPartitionsToTxn, (request, caller) => {
      const parts = attempt(() =>
        request.topics.flatMap(({ name, partitions }) =>
          partitions.map((index) => topics.partition(name, index)),
        ),
      );
      const outcome = Array.isArray(parts)
        ? outcomeOf(() => transactions.add(request, parts, fenced(caller, 2)))
        : failure('OPERATION_NOT_ATTEMPTED');
      return {
        topics: perPartition(request.topics, (name, index) => topics.partition(name, index) && outcome),
      };
    }),

    serve(AddOffsetsToTxn, (request, caller) =>
      outcomeOf(() => transactions.add(request, [groups.offsetsOf(request.groupId)], fenced(caller, 2))),
    ),

    serve(
      EndTxn,
      (request, caller) => outcomeOf(() => transactions.end(request, request.isCommitted, fenced(caller, 2))),
      NEWEST_TRANSACTION_VERSION,
    ),
  ];
}
