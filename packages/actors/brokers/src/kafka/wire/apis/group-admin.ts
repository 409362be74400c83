import { api } from '../api';
import {
  array,
  boolean,
  bytes,
  int8,
  int16,
  int32,
  list,
  nullableString,
  since,
  string,
  struct,
  uuid,
  withDefault,
} from '../fields';
import { partitionErrors } from './offsets';

const operations = withDefault(int32, -(2 ** 31));

export const DescribeGroups = api({
  name: 'DescribeGroups',
  key: 15,
  versions: [0, 6],
  flexibleSince: 5,
  request: struct({ groupIds: array(string), includeOperations: since(3, boolean) }),
  response: struct({
    throttleTimeMs: since(1, int32),
    groups: list({
      errorCode: int16,
      errorMessage: since(6, nullableString),
      groupId: string,
      state: string,
      protocolType: string,
      protocolName: string,
      members: list({
        memberId: string,
        instanceId: since(4, nullableString),
        clientId: string,
        clientHost: string,
        metadata: bytes,
        assignment: bytes,
      }),
      operations: since(3, operations),
    }),
  }),
});

const assignment = struct({ topics: list({ id: uuid, name: string, partitions: array(int32) }) });

export const ConsumerGroupDescribe = api({
  name: 'ConsumerGroupDescribe',
  key: 69,
  versions: [0, 1],
  flexibleSince: 0,
  request: struct({ groupIds: array(string), includeOperations: boolean }),
  response: struct({
    throttleTimeMs: int32,
    groups: list({
      errorCode: int16,
      errorMessage: nullableString,
      groupId: string,
      state: string,
      groupEpoch: int32,
      assignmentEpoch: int32,
      assignor: string,
      members: list({
        memberId: string,
        instanceId: nullableString,
        rackId: nullableString,
        memberEpoch: int32,
        clientId: string,
        clientHost: string,
        topics: array(string),
        topicPattern: nullableString,
        assignment,
        targetAssignment: assignment,
        memberType: since(1, withDefault(int8, -1)),
      }),
      operations,
    }),
  }),
});

export const DeleteGroups = api({
  name: 'DeleteGroups',
  key: 42,
  versions: [0, 2],
  flexibleSince: 2,
  request: struct({ groupIds: array(string) }),
  response: struct({ throttleTimeMs: int32, groups: list({ groupId: string, errorCode: int16 }) }),
});

export const OffsetDelete = api({
  name: 'OffsetDelete',
  key: 47,
  versions: [0, 0],
  flexibleSince: Infinity,
  request: struct({
    groupId: string,
    topics: list({ name: string, partitions: list({ partition: int32 }) }),
  }),
  response: struct({ errorCode: int16, throttleTimeMs: int32, topics: partitionErrors }),
});
