import { api } from '../api';
import {
  boolean,
  int16,
  int32,
  int64,
  list,
  nullableString,
  optionalInt32,
  optionalInt64,
  since,
  string,
  struct,
  withDefault,
} from '../fields';
import { partitionErrors } from './offsets';

const optionalEpoch = withDefault(int16, -1);

export const InitProducerId = api({
  name: 'InitProducerId',
  key: 22,
  versions: [0, 5],
  flexibleSince: 2,
  request: struct({
    transactionalId: nullableString,
    transactionTimeoutMs: int32,
    producerId: since(3, optionalInt64),
    producerEpoch: since(3, optionalEpoch),
  }),
  response: struct({
    throttleTimeMs: int32,
    errorCode: int16,
    producerId: optionalInt64,
    producerEpoch: optionalEpoch,
  }),
});

export const EndTxn = api({
  name: 'EndTxn',
  key: 26,
  versions: [0, 5],
  flexibleSince: 3,
  request: struct({ transactionalId: string, producerId: int64, producerEpoch: int16, isCommitted: boolean }),
  response: struct({
    throttleTimeMs: int32,
    errorCode: int16,
    producerId: since(5, optionalInt64),
    producerEpoch: since(5, optionalEpoch),
  }),
});

export const TxnOffsetCommit = api({
  name: 'TxnOffsetCommit',
  key: 28,
  versions: [0, 5],
  flexibleSince: 3,
  request: struct({
    transactionalId: string,
    groupId: string,
    producerId: int64,
    producerEpoch: int16,
    generation: since(3, optionalInt32),
    memberId: since(3, string),
    instanceId: since(3, nullableString),
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        offset: int64,
        leaderEpoch: since(2, optionalInt32),
        metadata: nullableString,
      }),
    }),
  }),
  response: struct({ throttleTimeMs: int32, topics: partitionErrors }),
});
