import { clock, messageOf, ProtocolError } from '@rehearsal/support';
import { Produce } from '../wire/apis/records';
import { ATTRIBUTES, isIntact, readBatches, recordsOf, writeBatch, type Batch } from '../wire/batches';
import { errorName } from '../wire/error-codes';
import { attempt, perPartition, refuse, serve, type Service, type Surroundings } from './service';
import type { TopicConfig } from './topic-config';
import type { Topics } from './topics';
import type { Transactions } from './transactions';

/** From version 12 on, producing adds the partition to the transaction. */
const NEWEST_VERSION = 11;

function readOrRefuse<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    return refuse('INVALID_RECORD', messageOf(error));
  }
}

/** Checks what a producer sent as Kafka does, and gives the batch to store. */
function admit(bytes: Buffer | null, config: TopicConfig, maxBytes: number): Batch {
  const [batch, another] = readOrRefuse(() => (bytes ? readBatches(bytes) : []));
  if (!batch || another) refuse('INVALID_RECORD', 'A request has one batch for each partition.');
  const limit = config.number('max.message.bytes');
  if (batch.bytes.length > limit)
    refuse(
      'MESSAGE_TOO_LARGE',
      `The batch has ${batch.bytes.length} bytes, and max.message.bytes is ${limit}.`,
    );
  if (!isIntact(batch)) refuse('CORRUPT_MESSAGE', 'The batch does not match its checksum.');
  if (batch.attributes & ATTRIBUTES.control)
    refuse('INVALID_RECORD', 'Only the broker writes control records.');
  if (batch.producerId >= 0 && batch.baseSequence < 0)
    refuse('INVALID_RECORD', 'The batch has no sequence number.');

  const records = readOrRefuse(() => recordsOf(batch, maxBytes));
  if (records.length === 0 || records.length !== batch.lastOffsetDelta + 1)
    refuse('INVALID_RECORD', 'The batch does not have as many records as offsets.');
  if (config.text('cleanup.policy').includes('compact') && records.some(({ key }) => key === null))
    refuse('INVALID_RECORD', 'A record for a compacted topic needs a key.');
  const isNumbered = records.every(({ offsetDelta }, index) => offsetDelta === index);
  const rewritten = (changes: Partial<Batch>): Batch => {
    const numbered = records.map((record, offsetDelta) => ({ ...record, offsetDelta }));
    return readBatches(writeBatch({ ...batch, ...changes }, numbered))[0] as Batch;
  };

  const now = Math.floor(clock.now());
  if (config.text('message.timestamp.type') === 'LogAppendTime')
    return rewritten({ attributes: batch.attributes | ATTRIBUTES.logAppendTime, maxTimestamp: now });
  const earliest = now - config.number('message.timestamp.before.max.ms');
  const latest = now + config.number('message.timestamp.after.max.ms');
  let maxTimestamp = -1;
  for (const { timestampDelta } of records) {
    const time = batch.baseTimestamp + timestampDelta;
    if (time !== -1 && (time < earliest || time > latest))
      refuse('INVALID_TIMESTAMP', `The timestamp ${time} is further from now than the topic allows.`);
    maxTimestamp = Math.max(maxTimestamp, time);
  }
  return isNumbered && maxTimestamp === batch.maxTimestamp ? batch : rewritten({ maxTimestamp });
}

export function produceService(
  topics: Topics,
  transactions: Transactions,
  { maxBytes }: Surroundings,
): Service {
  return serve(
    Produce,
    ({ transactionalId, acks, topics: sent }, { version }) => {
      const results = perPartition(sent, (name, { partition: index, records }) => {
        if (Math.abs(acks) > 1) refuse('INVALID_REQUIRED_ACKS');
        const partition = topics.partition(name, index);
        const outcome = attempt(() => {
          const batch = admit(records, partition.topic.config, maxBytes);
          if (batch.attributes & ATTRIBUTES.transactional)
            transactions.checkPart(
              { ...batch, transactionalId: transactionalId ?? '' },
              partition,
              version >= 11,
            );
          const { baseOffset, attributes, maxTimestamp } = partition.append(batch);
          return {
            errorCode: 0,
            baseOffset,
            logAppendTime: attributes & ATTRIBUTES.logAppendTime ? maxTimestamp : -1,
          };
        });
        return { ...outcome, logStartOffset: partition.start };
      });
      if (acks !== 0) return { topics: results };
      // Hanging up is the only way to tell such a producer.
      for (const { name, partitions } of results)
        for (const { errorCode } of partitions)
          if (errorCode !== 0)
            throw new ProtocolError(
              `Records for "${name}", sent with acks=0, failed with ${errorName(errorCode)}.`,
            );
      return null;
    },
    NEWEST_VERSION,
  );
}
