import type { MessageFate } from './message-parts';

/** The parts of a fate that only faults and failures change. */
export type RareFate = Omit<MessageFate, 'outcome' | 'deliveries' | 'partition' | 'offset'>;

export function changedFate(fate: RareFate, change: RareFate): RareFate {
  const { note, injected, releasedAt, meantFor, strandedIn } = change;
  if ((note ?? injected ?? releasedAt ?? meantFor) === undefined && strandedIn === undefined) return fate;
  return {
    note: note ?? fate.note,
    injected: injected ?? fate.injected,
    releasedAt: releasedAt ?? fate.releasedAt,
    meantFor: meantFor ?? fate.meantFor,
    strandedIn: strandedIn === undefined ? fate.strandedIn : strandedIn,
  };
}
