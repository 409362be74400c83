import { api } from '../api';
import { array, int16, int32, int64, list, string, struct } from '../fields';
import { partitionErrors } from './offsets';

const producer = { transactionalId: string, producerId: int64, producerEpoch: int16 };

/** Later versions are for brokers. */
export const AddPartitionsToTxn = api({
  name: 'AddPartitionsToTxn',
  key: 24,
  versions: [0, 3],
  flexibleSince: 3,
  request: struct({ ...producer, topics: list({ name: string, partitions: array(int32) }) }),
  response: struct({ throttleTimeMs: int32, topics: partitionErrors }),
});

export const AddOffsetsToTxn = api({
  name: 'AddOffsetsToTxn',
  key: 25,
  versions: [0, 4],
  flexibleSince: 3,
  request: struct({ ...producer, groupId: string }),
  response: struct({ throttleTimeMs: int32, errorCode: int16 }),
});
