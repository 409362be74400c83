import { clock } from '@rehearsal/support';
import { ATTRIBUTES, recordsOf } from '../wire/batches';
import type { StoredBatch } from './partition';
import type { Surroundings } from './service';
import type { Topic } from './topics';

/** Kafka's defaults for `log.retention.check.interval.ms` and `log.cleaner.backoff.ms`. */
const PAUSES = { retention: 300_000, compaction: 15_000 };

/** Nothing is ever removed here. That is a problem only when a fetch brings what Kafka would by now have removed. */
export function noteOverdue(
  { name, config }: Topic,
  batches: readonly StoredBatch[],
  surroundings: Surroundings,
): void {
  const [policy, retention] = [config.text('cleanup.policy'), config.number('retention.ms')];
  const olderThan = (age: number, now = clock.now()): StoredBatch[] =>
    batches.filter(
      ({ appendedAt, attributes }) => now - appendedAt > age && !(attributes & ATTRIBUTES.control),
    );
  const note = (lack: string): void =>
    surroundings.noteProblem(
      `The embedded Kafka has no ${lack}, and delivered records of "${name}" that Kafka would have removed. Give Broker the URL of a real one.`,
    );

  if (policy.includes('delete') && retention >= 0 && olderThan(retention + PAUSES.retention).length > 0)
    note('retention');
  if (!policy.includes('compact')) return;
  const segmentLife = Math.min(config.number('segment.ms'), config.number('max.compaction.lag.ms'));
  const keys = olderThan(Math.max(segmentLife, config.number('min.compaction.lag.ms')) + PAUSES.compaction)
    .flatMap((batch) => recordsOf(batch, surroundings.maxBytes))
    .map(({ key }) => key?.toString('latin1'));
  if (new Set(keys).size < keys.length) note('compaction');
}
