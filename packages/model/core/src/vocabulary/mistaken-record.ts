import type { MessagePattern } from '../patterns/message-pattern';
import { RECORD_FIELDS } from '../patterns/record-match';
import { textOf, type Knowledge } from './inquiry';
import { slipFor } from './slip';

/** Tells of a field of Kafka's where nothing speaks Kafka, and of a group that is nearly one that has consumed. */
export function mistakenRecord(pattern: MessagePattern, { vocabulary, seen }: Knowledge): string | undefined {
  const field = RECORD_FIELDS.find((name) => (pattern[name] ?? undefined) !== undefined);
  if (field === undefined) return undefined;
  if (!vocabulary.isFromFile && ![...vocabulary.brokers].some(({ hasRecords }) => hasRecords))
    return `only Kafka's records have "${field}", and none is recorded here. The payload's fields go under "body".`;
  const group = textOf(pattern.group);
  if (group === undefined) return undefined;
  const groups = new Set(seen.flatMap(({ deliveries }) => deliveries.flatMap((one) => one.group ?? [])));
  const meant = groups.has(group) ? undefined : slipFor(group, groups);
  return meant && `no group "${group}" has got a record. Did you mean "${meant}"?`;
}
