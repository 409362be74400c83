import { api } from '../api';
import {
  array,
  boolean,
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
  until,
  uuid,
  withDefault,
} from '../fields';

export const CreateTopics = api({
  name: 'CreateTopics',
  key: 19,
  versions: [0, 7],
  flexibleSince: 5,
  request: struct({
    topics: list({
      name: string,
      partitionCount: optionalInt32,
      replicationFactor: withDefault(int16, -1),
      assignments: list({ partition: int32, brokers: array(int32) }),
      configs: list({ name: string, value: nullableString }),
    }),
    timeoutMs: int32,
    validateOnly: since(1, boolean),
  }),
  response: struct({
    throttleTimeMs: since(2, int32),
    topics: list({
      name: string,
      id: since(7, uuid),
      errorCode: int16,
      errorMessage: since(1, nullableString),
      partitionCount: since(5, optionalInt32),
      replicationFactor: since(5, withDefault(int16, -1)),
      configs: since(
        5,
        nullableArray(
          struct({
            name: string,
            value: nullableString,
            isReadOnly: boolean,
            source: int8,
            isSensitive: boolean,
          }),
        ),
      ),
    }),
  }),
});

export const DeleteTopics = api({
  name: 'DeleteTopics',
  key: 20,
  versions: [0, 6],
  flexibleSince: 4,
  request: struct({
    topics: since(6, list({ name: nullableString, id: uuid })),
    names: until(5, array(string)),
    timeoutMs: int32,
  }),
  response: struct({
    throttleTimeMs: since(1, int32),
    topics: list({
      name: nullableString,
      id: since(6, uuid),
      errorCode: int16,
      errorMessage: since(5, nullableString),
    }),
  }),
});
