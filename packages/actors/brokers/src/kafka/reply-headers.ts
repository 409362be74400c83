import type { BrokerEvent, EventOptions } from '../broker-event';
import { replyToOf } from '../contracts/replies';
import type { RecordHeader } from './wire/batches';

/** Kafka has no place for these, so Spring has named headers for them, and NestJS has taken its names. */
const SPRING = { topic: 'kafka_replyTopic', partition: 'kafka_replyPartition', id: 'kafka_correlationId' };
const COMMON_NAMES = Object.entries({
  'reply-to': SPRING.topic.toLowerCase(),
  'correlation-id': SPRING.id.toLowerCase(),
});
/** Without it, a client of NestJS waits for further answers. */
const NO_MORE_ANSWERS = { 'kafka_nest-is-disposed': Buffer.alloc(1) };

function valueOf(headers: readonly RecordHeader[], wanted: string): Buffer | undefined {
  return headers.findLast(([name]) => name === wanted)?.[1] ?? undefined;
}

/** Gives Spring's headers also the names that they have on every protocol. Of several, Spring reads the last. */
export function addCommonNames(headers: Map<string, string | string[]>): void {
  for (const [common, name] of COMMON_NAMES) {
    const value = headers.get(name);
    if (value && !headers.has(common))
      headers.set(common, Array.isArray(value) ? (value.at(-1) as string) : value);
  }
}

/** What a request of ours needs besides, so that a service of Spring or NestJS answers it. */
export function askingHeaders({ replyTo, correlationId }: EventOptions): Record<string, string | undefined> {
  return replyTo === undefined ? {} : { [SPRING.topic]: replyTo, [SPRING.id]: correlationId };
}

export function replyRoute(
  request: BrokerEvent & { readonly recordHeaders: readonly RecordHeader[] },
): { topic: string; options: EventOptions } | undefined {
  const topic = replyToOf(request.headers);
  if (topic === undefined) return undefined;
  const [stated, id] = [SPRING.partition, SPRING.id].map((name) => valueOf(request.recordHeaders, name));
  // NestJS writes the partition in digits, and Spring in four bytes.
  const isNest = /^\d+$/.test(String(stated));
  const partition = isNest ? Number(String(stated)) : stated?.length === 4 ? stated.readInt32BE() : undefined;
  const owedHeaders = { [SPRING.id]: id, ...(isNest && NO_MORE_ANSWERS) };
  const hasOnlySprings = id !== undefined && valueOf(request.recordHeaders, 'correlation-id') === undefined;
  return { topic, options: { partition, owedHeaders, ...(hasOnlySprings && { correlationId: undefined }) } };
}
