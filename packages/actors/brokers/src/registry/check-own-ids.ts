import { UsageError } from '@rehearsal/support';
import type { BrokerEvent } from '../broker-event';
import { isWritten, type Contents } from '../contracts/write-event';
import type { RecordEncoders } from './record-encoders';
import type { Registry } from './registry';
import { schemaIdOf } from './schema-id';

/** Refuses a schema id that a contract has written, for want of a subject, if the registry's schema of that id does not fit. */
export async function checkOwnIds(
  { topic, payload, key }: BrokerEvent,
  contents: Contents,
  encoders: RecordEncoders,
  registry: Registry,
): Promise<void> {
  const parts = [
    ['value', payload, contents.payload],
    ['key', key, contents.options.key],
  ] as const;
  for (const [part, bytes, given] of parts) {
    const id = encoders[part] || isWritten(given) ? undefined : schemaIdOf(bytes);
    if (id === undefined || (await registry.reads(bytes as Buffer, id))) continue;
    throw new UsageError(
      `The registry has no subject ${topic}-${part}, and its schema ${id} is not that of this ${part}. ` +
        "Register the schema first, or give its id as x-schema-id in the message's Kafka binding.",
    );
  }
}
