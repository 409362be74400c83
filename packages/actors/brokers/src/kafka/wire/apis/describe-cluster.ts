import { api } from '../api';
import {
  boolean,
  int8,
  int16,
  int32,
  list,
  nullableString,
  optionalInt32,
  since,
  string,
  struct,
  withDefault,
} from '../fields';

/** 1 for brokers, and 2 for controllers. */
const endpointType = since(1, withDefault(int8, 1));

export const DescribeCluster = api({
  name: 'DescribeCluster',
  key: 60,
  versions: [0, 2],
  flexibleSince: 0,
  request: struct({ includeOperations: boolean, endpointType, includeFenced: since(2, boolean) }),
  response: struct({
    throttleTimeMs: int32,
    errorCode: int16,
    errorMessage: nullableString,
    endpointType,
    clusterId: string,
    controllerId: optionalInt32,
    brokers: list({
      nodeId: int32,
      host: string,
      port: int32,
      rack: nullableString,
      isFenced: since(2, boolean),
    }),
    operations: withDefault(int32, -(2 ** 31)),
  }),
});
