import type { MessageFate } from './message-parts';

export function changedFate(fate: MessageFate, change: MessageFate): MessageFate {
  const outcome = change.outcome ?? fate.outcome;
  const note = change.note ?? fate.note;
  const injected = change.injected ?? fate.injected;
  const deliveries = change.deliveries ?? fate.deliveries;
  const releasedAt = change.releasedAt ?? fate.releasedAt;
  const meantFor = change.meantFor ?? fate.meantFor;
  const strandedIn = change.strandedIn === undefined ? fate.strandedIn : change.strandedIn;
  const partition = change.partition ?? fate.partition;
  const offset = change.offset ?? fate.offset;
  // Two literals, so that only Kafka's records pay for their two fields.
  return partition === undefined && offset === undefined
    ? { outcome, note, injected, deliveries, releasedAt, meantFor, strandedIn }
    : { outcome, note, injected, deliveries, releasedAt, meantFor, strandedIn, partition, offset };
}
