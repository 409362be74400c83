import { api } from '../api';
import {
  array,
  between,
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
  until,
} from '../fields';

export const partitionErrors = list({
  name: string,
  partitions: list({ partition: int32, errorCode: int16 }),
});

/** Later versions name topics by their ids. */
export const OffsetCommit = api({
  name: 'OffsetCommit',
  key: 8,
  versions: [2, 9],
  flexibleSince: 8,
  request: struct({
    groupId: string,
    generation: optionalInt32,
    memberId: string,
    instanceId: since(7, nullableString),
    retentionTimeMs: until(4, optionalInt64),
    topics: list({
      name: string,
      partitions: list({
        partition: int32,
        offset: int64,
        leaderEpoch: since(6, optionalInt32),
        metadata: nullableString,
      }),
    }),
  }),
  response: struct({ throttleTimeMs: since(3, int32), topics: partitionErrors }),
});

const wanted = nullableArray(struct({ name: string, partitions: array(int32) }));
const committed = list({
  name: string,
  partitions: list({
    partition: int32,
    offset: optionalInt64,
    leaderEpoch: since(5, optionalInt32),
    metadata: nullableString,
    errorCode: int16,
  }),
});

/** Later versions name topics by their ids. */
export const OffsetFetch = api({
  name: 'OffsetFetch',
  key: 9,
  versions: [1, 9],
  flexibleSince: 6,
  request: struct({
    groupId: until(7, string),
    topics: until(7, wanted),
    groups: since(
      8,
      list({
        groupId: string,
        memberId: since(9, nullableString),
        memberEpoch: since(9, optionalInt32),
        topics: wanted,
      }),
    ),
    requireStable: since(7, boolean),
  }),
  response: struct({
    throttleTimeMs: since(3, int32),
    topics: until(7, committed),
    errorCode: between(2, 7, int16),
    groups: since(8, list({ groupId: string, topics: committed, errorCode: int16 })),
  }),
});
