import { api } from '../api';
import {
  boolean,
  int8,
  int16,
  int32,
  list,
  nullableArray,
  nullableString,
  since,
  string,
  struct,
} from '../fields';

export const RESOURCES = { topic: 2, broker: 4 } as const;

const resource = { type: int8, name: string };
const outcome = { errorCode: int16, errorMessage: nullableString, ...resource };
const altered = struct({ throttleTimeMs: int32, resources: list(outcome) });

export const DescribeConfigs = api({
  name: 'DescribeConfigs',
  key: 32,
  versions: [1, 4],
  flexibleSince: 4,
  request: struct({
    resources: list({ ...resource, keys: nullableArray(string) }),
    includeSynonyms: boolean,
    includeDocumentation: since(3, boolean),
  }),
  response: struct({
    throttleTimeMs: int32,
    resources: list({
      ...outcome,
      configs: list({
        name: string,
        value: nullableString,
        isReadOnly: boolean,
        source: int8,
        isSensitive: boolean,
        synonyms: list({ name: string, value: nullableString, source: int8 }),
        type: since(3, int8),
        documentation: since(3, nullableString),
      }),
    }),
  }),
});

export const AlterConfigs = api({
  name: 'AlterConfigs',
  key: 33,
  versions: [0, 2],
  flexibleSince: 2,
  request: struct({
    resources: list({ ...resource, configs: list({ name: string, value: nullableString }) }),
    validateOnly: boolean,
  }),
  response: altered,
});

export const IncrementalAlterConfigs = api({
  name: 'IncrementalAlterConfigs',
  key: 44,
  versions: [0, 1],
  flexibleSince: 1,
  request: struct({
    resources: list({ ...resource, configs: list({ name: string, operation: int8, value: nullableString }) }),
    validateOnly: boolean,
  }),
  response: altered,
});
