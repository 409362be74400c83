import { api } from '../api';
import {
  array,
  between,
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

const operations = withDefault(int32, -(2 ** 31));

export const ApiVersions = api({
  name: 'ApiVersions',
  key: 18,
  versions: [0, 4],
  flexibleSince: 3,
  request: struct({ softwareName: since(3, string), softwareVersion: since(3, string) }),
  response: struct({
    errorCode: int16,
    apis: list({ key: int16, oldest: int16, newest: int16 }),
    throttleTimeMs: since(1, int32),
  }),
});

export const Metadata = api({
  name: 'Metadata',
  key: 3,
  versions: [0, 13],
  flexibleSince: 9,
  request: struct({
    topics: nullableArray(struct({ id: since(10, uuid), name: nullableString })),
    allowAutoTopicCreation: since(4, withDefault(boolean, true)),
    includeClusterOperations: between(8, 10, boolean),
    includeTopicOperations: since(8, boolean),
  }),
  response: struct({
    throttleTimeMs: since(3, int32),
    brokers: list({ nodeId: int32, host: string, port: int32, rack: since(1, nullableString) }),
    clusterId: since(2, nullableString),
    controllerId: since(1, optionalInt32),
    topics: list({
      errorCode: int16,
      name: nullableString,
      id: since(10, uuid),
      isInternal: since(1, boolean),
      partitions: list({
        errorCode: int16,
        partition: int32,
        leaderId: int32,
        leaderEpoch: since(7, optionalInt32),
        replicas: array(int32),
        inSyncReplicas: array(int32),
        offlineReplicas: since(5, array(int32)),
      }),
      operations: since(8, operations),
    }),
    clusterOperations: between(8, 10, operations),
    errorCode: since(13, int16),
  }),
});

export const FindCoordinator = api({
  name: 'FindCoordinator',
  key: 10,
  versions: [0, 6],
  flexibleSince: 3,
  request: struct({ key: until(3, string), keyType: since(1, int8), keys: since(4, array(string)) }),
  response: struct({
    throttleTimeMs: since(1, int32),
    errorCode: until(3, int16),
    errorMessage: between(1, 3, nullableString),
    nodeId: until(3, int32),
    host: until(3, string),
    port: until(3, int32),
    coordinators: since(
      4,
      list({
        key: string,
        nodeId: int32,
        host: string,
        port: int32,
        errorCode: int16,
        errorMessage: nullableString,
      }),
    ),
  }),
});
