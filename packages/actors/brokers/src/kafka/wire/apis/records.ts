import { api } from '../api';
import {
  array,
  int8,
  int16,
  int32,
  int64,
  list,
  nullableArray,
  nullableBytes,
  nullableString,
  optionalInt32,
  optionalInt64,
  since,
  string,
  struct,
  withDefault,
} from '../fields';

/** Later versions name topics by their ids. */
export const Produce = api({
  name: 'Produce',
  key: 0,
  versions: [3, 12],
  flexibleSince: 9,
  request: struct({
    transactionalId: nullableString,
    acks: int16,
    timeoutMs: int32,
    topics: list({ name: string, partitions: list({ partition: int32, records: nullableBytes }) }),
  }),
  response: struct({
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        errorCode: int16,
        baseOffset: optionalInt64,
        logAppendTime: optionalInt64,
        logStartOffset: since(5, optionalInt64),
        recordErrors: since(8, list({ index: int32, message: nullableString })),
        errorMessage: since(8, nullableString),
      }),
    }),
    throttleTimeMs: int32,
  }),
});

/** Later versions name topics by their ids. */
export const Fetch = api({
  name: 'Fetch',
  key: 1,
  versions: [4, 12],
  flexibleSince: 12,
  request: struct({
    replicaId: optionalInt32,
    maxWaitMs: int32,
    minBytes: int32,
    maxBytes: withDefault(int32, 2 ** 31 - 1),
    isolationLevel: int8,
    sessionId: since(7, int32),
    sessionEpoch: since(7, optionalInt32),
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        currentLeaderEpoch: since(9, optionalInt32),
        fetchOffset: int64,
        lastFetchedEpoch: since(12, optionalInt32),
        logStartOffset: since(5, optionalInt64),
        maxBytes: int32,
      }),
    }),
    forgottenTopics: since(7, list({ name: string, partitions: array(int32) })),
    rackId: since(11, string),
  }),
  response: struct({
    throttleTimeMs: int32,
    errorCode: since(7, int16),
    sessionId: since(7, int32),
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        errorCode: int16,
        highWatermark: optionalInt64,
        lastStableOffset: optionalInt64,
        logStartOffset: since(5, optionalInt64),
        abortedTransactions: nullableArray(struct({ producerId: int64, firstOffset: int64 })),
        preferredReadReplica: since(11, optionalInt32),
        records: nullableBytes,
      }),
    }),
  }),
});

export const ListOffsets = api({
  name: 'ListOffsets',
  key: 2,
  versions: [1, 10],
  flexibleSince: 6,
  request: struct({
    replicaId: optionalInt32,
    isolationLevel: since(2, int8),
    topics: list({
      name: string,
      partitions: list({ partition: int32, currentLeaderEpoch: since(4, optionalInt32), timestamp: int64 }),
    }),
    timeoutMs: since(10, int32),
  }),
  response: struct({
    throttleTimeMs: since(2, int32),
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        errorCode: int16,
        timestamp: optionalInt64,
        offset: optionalInt64,
        leaderEpoch: since(4, optionalInt32),
      }),
    }),
  }),
});
