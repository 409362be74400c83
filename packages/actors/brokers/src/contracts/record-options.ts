import { TOMBSTONE } from '@rehearsal/core';
import { formatValue, UsageError } from '@rehearsal/support';
import type { EventOptions } from '../broker-event';
import type { Dialect } from './dialect';

/** Refuses Kafka's options for the other protocols, and theirs for Kafka. */
export function checkRecordOptions(options: EventOptions, { hasPartitions, hasExchanges }: Dialect): void {
  const foreign = hasPartitions
    ? ({ qos: 'MQTT', retain: 'MQTT', exchange: 'AMQP' } as const)
    : ({ key: 'Kafka', partition: 'Kafka' } as const);
  const spoken = hasPartitions ? 'Kafka' : hasExchanges ? 'AMQP' : 'MQTT';
  for (const [name, protocol] of Object.entries(foreign))
    if (options[name as keyof EventOptions] !== undefined)
      throw new UsageError(`"${name}" is for ${protocol}; this broker speaks ${spoken}.`);
  const { partition = 0 } = options;
  if (!Number.isInteger(partition) || partition < 0)
    throw new UsageError(`A partition is a whole number from 0, not ${formatValue(partition)}.`);
}

/** On the other protocols, null is JSON like any value. */
export function isTombstone(payload: unknown, { hasPartitions = false }: Dialect): boolean {
  return hasPartitions && (payload === null || payload === TOMBSTONE);
}
