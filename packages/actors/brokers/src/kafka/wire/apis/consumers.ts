import { api } from '../api';
import { Reader } from '../bytes';
import {
  array,
  int8,
  int16,
  int32,
  list,
  nullableArray,
  nullableString,
  optionalInt32,
  since,
  string,
  struct,
  uuid,
  type Field,
} from '../fields';

const partitionsById = struct({ id: uuid, partitions: array(int32) });

function nullable<Value>(field: Field<Value>): Field<Value | null> {
  return {
    empty: null,
    read: (reader, version) => (int8.read(reader, version) < 0 ? null : field.read(reader, version)),
    write(writer, value, version) {
      int8.write(writer, value === null ? -1 : 1, version);
      if (value !== null) field.write(writer, value, version);
    },
  };
}

/** A member leaves with this epoch. A static one that means to come back leaves with the next lower. */
export const LEAVING_EPOCH = -1;

/** What is null has not changed since the last one. */
export const ConsumerGroupHeartbeat = api({
  name: 'ConsumerGroupHeartbeat',
  key: 68,
  versions: [0, 1],
  flexibleSince: 0,
  request: struct({
    groupId: string,
    memberId: string,
    memberEpoch: int32,
    instanceId: nullableString,
    rackId: nullableString,
    rebalanceTimeoutMs: optionalInt32,
    topicNames: nullableArray(string),
    topicRegex: since(1, nullableString),
    assignor: nullableString,
    owned: nullableArray(partitionsById),
  }),
  response: struct({
    throttleTimeMs: int32,
    errorCode: int16,
    errorMessage: nullableString,
    memberId: nullableString,
    memberEpoch: int32,
    heartbeatIntervalMs: int32,
    assignment: nullable(struct({ topics: array(partitionsById) })),
  }),
});

/** Every version of a classic group's subscription and assignment begins with its number and the topics. */
function topicsIn<Topic>(topics: Field<Topic[]>, bytes: Buffer): Topic[] {
  return bytes.length === 0 ? [] : topics.read(new Reader(bytes, 2), { number: 0, isFlexible: false });
}

export function readSubscription(bytes: Buffer): string[] {
  return topicsIn(array(string), bytes);
}

export function readAssignment(bytes: Buffer): { name: string; partitions: number[] }[] {
  return topicsIn(list({ name: string, partitions: array(int32) }), bytes);
}
