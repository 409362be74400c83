import { indent, plural } from '@rehearsal/support';
import type { Proposal, ProposedRelation } from './propose-relations';

export function evidenceFor({ falsePositives, correctPairs, kills }: ProposedRelation): string[] {
  return [
    `False positives: ${falsePositives} of ${correctPairs} fresh pairs. On fresh inputs it kills:`,
    ...kills.map((mutant) => `  ${mutant}`),
  ];
}

export function describeProposal({ relations, survivors, searches, dropped }: Proposal): string {
  const candidates = relations.length + dropped.falseAlarm + dropped.trivial + dropped.addsNoKill;
  return [
    relations.length === 0 ? 'No relation was found.' : `Found ${plural(relations.length, 'relation')}.`,
    ...relations.map(
      (one) => `${one.transformation}\n${indent([one.expression, ...evidenceFor(one)].join('\n'))}`,
    ),
    ...(survivors.length > 0 ? [`Not killed:\n${indent(survivors.join('\n'))}`] : []),
    `${plural(searches, 'search', 'searches')} gave ${plural(candidates, 'candidate')}. Dropped: ${dropped.falseAlarm} ` +
      `for a false alarm on fresh inputs, ${dropped.trivial} as trivial, and ${dropped.addsNoKill} for adding no kill.`,
  ].join('\n\n');
}
