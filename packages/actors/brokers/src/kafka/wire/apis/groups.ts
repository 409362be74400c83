import { api } from '../api';
import {
  boolean,
  bytes,
  int16,
  int32,
  list,
  nullableString,
  optionalInt32,
  since,
  string,
  struct,
  until,
  withDefault,
} from '../fields';

export const JoinGroup = api({
  name: 'JoinGroup',
  key: 11,
  versions: [0, 9],
  flexibleSince: 6,
  request: struct({
    groupId: string,
    sessionTimeoutMs: int32,
    rebalanceTimeoutMs: since(1, optionalInt32),
    memberId: string,
    instanceId: since(5, nullableString),
    protocolType: string,
    protocols: list({ name: string, metadata: bytes }),
    reason: since(8, nullableString),
  }),
  response: struct({
    throttleTimeMs: since(2, int32),
    errorCode: int16,
    generation: optionalInt32,
    protocolType: since(7, nullableString),
    protocolName: withDefault(nullableString, ''),
    leader: string,
    skipAssignment: since(9, boolean),
    memberId: string,
    members: list({ memberId: string, instanceId: since(5, nullableString), metadata: bytes }),
  }),
});

export const Heartbeat = api({
  name: 'Heartbeat',
  key: 12,
  versions: [0, 4],
  flexibleSince: 4,
  request: struct({
    groupId: string,
    generation: int32,
    memberId: string,
    instanceId: since(3, nullableString),
  }),
  response: struct({ throttleTimeMs: since(1, int32), errorCode: int16 }),
});

export const LeaveGroup = api({
  name: 'LeaveGroup',
  key: 13,
  versions: [0, 5],
  flexibleSince: 4,
  request: struct({
    groupId: string,
    memberId: until(2, string),
    members: since(
      3,
      list({ memberId: string, instanceId: nullableString, reason: since(5, nullableString) }),
    ),
  }),
  response: struct({
    throttleTimeMs: since(1, int32),
    errorCode: int16,
    members: since(3, list({ memberId: string, instanceId: nullableString, errorCode: int16 })),
  }),
});

export const SyncGroup = api({
  name: 'SyncGroup',
  key: 14,
  versions: [0, 5],
  flexibleSince: 4,
  request: struct({
    groupId: string,
    generation: int32,
    memberId: string,
    instanceId: since(3, nullableString),
    protocolType: since(5, nullableString),
    protocolName: since(5, nullableString),
    assignments: list({ memberId: string, assignment: bytes }),
  }),
  response: struct({
    throttleTimeMs: since(1, int32),
    errorCode: int16,
    protocolType: since(5, nullableString),
    protocolName: since(5, nullableString),
    assignment: bytes,
  }),
});
