import { api } from '../api';
import { array, bytes, int16, int64, nullableString, since, string, struct } from '../fields';

/** After version 0 the login would go on outside Kafka's frames. */
export const SaslHandshake = api({
  name: 'SaslHandshake',
  key: 17,
  versions: [1, 1],
  flexibleSince: Infinity,
  request: struct({ mechanism: string }),
  response: struct({ errorCode: int16, mechanisms: array(string) }),
});

export const SaslAuthenticate = api({
  name: 'SaslAuthenticate',
  key: 36,
  versions: [0, 2],
  flexibleSince: 2,
  request: struct({ token: bytes }),
  response: struct({
    errorCode: int16,
    errorMessage: nullableString,
    token: bytes,
    sessionLifetimeMs: since(1, int64),
  }),
});
