import { watchesTheEnd, type CompiledRule } from '../compiling/compiled-rule';
import { copyPlacement, emptyPlacement, type Placement } from './placement';
import { canExtend, search } from './search';
import type { TraceIndex } from './trace-index';

/** `vacuous`: the antecedent never matched. `pending`: a later message of a live trace could still put it right. */
export type RuleVerdict = 'satisfied' | 'violated' | 'vacuous' | 'pending';

export interface Judgement {
  readonly verdict: RuleVerdict;
  readonly index: TraceIndex;
  /** How many matches of the antecedent were looked at. */
  readonly matches: number;
  /** The match that could not be extended. */
  readonly failure?: Placement | undefined;
}

/** Judges the messages as a story that is over. */
export function judge({ antecedent, consequents }: CompiledRule, index: TraceIndex): Judgement {
  const placement = emptyPlacement();
  let matches = 0;
  let failure: Placement | undefined;
  search(antecedent, index, placement, () => {
    matches++;
    if (!consequents.some((consequent) => canExtend(consequent, index, placement)))
      failure = copyPlacement(placement);
    return failure !== undefined;
  });
  if (failure) return { verdict: 'violated', index, matches, failure };
  // Not to match is all that an anti-scenario asks for.
  return { verdict: matches === 0 && consequents.length > 0 ? 'vacuous' : 'satisfied', index, matches };
}

/** A match of the antecedent that no messages from the time `now` on can undo or extend. */
export function findFinalFailure(
  { antecedent, consequents }: CompiledRule,
  index: TraceIndex,
  now: number,
): Placement | undefined {
  if (watchesTheEnd(antecedent)) return undefined;
  const placement = emptyPlacement();
  let failure: Placement | undefined;
  search(antecedent, index, placement, () => {
    const hasHope = consequents.some((consequent) =>
      canExtend(consequent, index, placement, { laterFrom: now }),
    );
    if (!hasHope) failure = copyPlacement(placement);
    return !hasHope;
  });
  return failure;
}
