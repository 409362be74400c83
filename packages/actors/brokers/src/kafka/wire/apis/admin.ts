import { api } from '../api';
import {
  array,
  boolean,
  int16,
  int32,
  int64,
  list,
  nullableArray,
  nullableString,
  optionalInt32,
  optionalInt64,
  since,
  string,
  struct,
} from '../fields';

export const CreatePartitions = api({
  name: 'CreatePartitions',
  key: 37,
  versions: [0, 3],
  flexibleSince: 2,
  request: struct({
    topics: list({
      name: string,
      count: int32,
      assignments: nullableArray(struct({ brokers: array(int32) })),
    }),
    timeoutMs: int32,
    validateOnly: boolean,
  }),
  response: struct({
    throttleTimeMs: int32,
    topics: list({ name: string, errorCode: int16, errorMessage: nullableString }),
  }),
});

export const DeleteRecords = api({
  name: 'DeleteRecords',
  key: 21,
  versions: [0, 2],
  flexibleSince: 2,
  request: struct({
    topics: list({ name: string, partitions: list({ partition: int32, offset: int64 }) }),
    timeoutMs: int32,
  }),
  response: struct({
    throttleTimeMs: int32,
    topics: list({
      name: string,
      partitions: list({ partition: int32, lowWatermark: optionalInt64, errorCode: int16 }),
    }),
  }),
});

export const OffsetForLeaderEpoch = api({
  name: 'OffsetForLeaderEpoch',
  key: 23,
  versions: [2, 4],
  flexibleSince: 4,
  request: struct({
    replicaId: since(3, optionalInt32),
    topics: list({
      name: string,
      partitions: list({ partition: int32, currentLeaderEpoch: optionalInt32, leaderEpoch: int32 }),
    }),
  }),
  response: struct({
    throttleTimeMs: int32,
    topics: list({
      name: string,
      partitions: list({
        errorCode: int16,
        partition: int32,
        leaderEpoch: optionalInt32,
        endOffset: optionalInt64,
      }),
    }),
  }),
});

export const ListGroups = api({
  name: 'ListGroups',
  key: 16,
  versions: [0, 5],
  flexibleSince: 3,
  request: struct({ states: since(4, array(string)), types: since(5, array(string)) }),
  response: struct({
    throttleTimeMs: since(1, int32),
    errorCode: int16,
    groups: list({ groupId: string, protocolType: string, state: since(4, string), type: since(5, string) }),
  }),
});
