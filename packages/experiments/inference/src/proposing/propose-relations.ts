import { suggest, UsageError } from '@rehearsal/support';
import { compare } from '../formulas/comparison';
import type { Formula } from '../formulas/formula';
import { LEAST_CORRECT, LEAST_INCORRECT } from '../pairs/check-pairs';
import { byTransformation, isFresh, type RecordedPair } from '../pairs/recording';
import { checkSearchOptions } from '../search/search';
import { findCandidates, type Candidate, type CandidateOptions } from './find-candidates';

/** Added to a formula's size when its kills are weighed against it, so that short ones are chosen first. */
const COST_OF_A_TEST = 10;

/** Its figures are from the fresh pairs. */
export interface ProposedRelation {
  readonly transformation: string;
  readonly expression: string;
  readonly falsePositives: number;
  readonly correctPairs: number;
  readonly kills: readonly string[];
}

export interface Proposal {
  readonly relations: readonly ProposedRelation[];
  /** The mutants that changed an output in a fresh case, and that no relation kills. */
  readonly survivors: readonly string[];
  readonly searches: number;
  readonly evaluations: number;
  readonly dropped: { readonly falseAlarm: number; readonly trivial: number; readonly addsNoKill: number };
}

export function mutantsIn(pairs: readonly RecordedPair[]): string[] {
  return [...new Set(pairs.flatMap(({ mutant }) => mutant ?? []))];
}

/** How a candidate does on some pairs. */
export function tryOn(
  { transformation, formula }: Candidate,
  pairs: readonly RecordedPair[],
): ProposedRelation {
  const own = pairs.filter((pair) => pair.transformation === transformation);
  const failed = own.filter((pair) => !formula.holds(pair));
  return {
    transformation,
    expression: formula.toString(),
    falsePositives: failed.filter(({ correct }) => correct).length,
    correctPairs: own.filter(({ correct }) => correct).length,
    kills: mutantsIn(failed.filter(({ correct }) => !correct)),
  };
}

/** A bound that never moves relates nothing: `total >= 0` belongs in the contract. */
function isTrivial({ transformation, formula }: Candidate, pairs: readonly RecordedPair[]): boolean {
  const bounds = pairs
    .filter((pair) => pair.correct && pair.transformation === transformation)
    .map((pair) => formula.valueOf(formula.right, pair));
  return bounds.every((bound) => compare(bound, '==', bounds[0] ?? NaN));
}

function coverKills(tried: readonly { formula: Formula; relation: ProposedRelation }[]): ProposedRelation[] {
  const chosen: ProposedRelation[] = [];
  const killed = new Set<string>();
  for (;;) {
    const [best] = tried
      .map(({ formula, relation }) => {
        const added = relation.kills.filter((mutant) => !killed.has(mutant)).length;
        return { relation, worth: added / (formula.right.size + COST_OF_A_TEST) };
      })
      .sort((one, other) => other.worth - one.worth);
    if (best === undefined || best.worth === 0) break;
    chosen.push(best.relation);
    for (const mutant of best.relation.kills) killed.add(mutant);
  }
  // The later ones together may kill all that an earlier one does.
  return chosen.reduce((kept, one) => {
    const others = kept.filter((other) => other !== one);
    return one.kills.every((mutant) => others.some(({ kills }) => kills.includes(mutant))) ? others : kept;
  }, chosen);
}

function hasEnough(pairs: readonly RecordedPair[]): boolean {
  const halves = [pairs.filter(isFresh), pairs.filter((pair) => !isFresh(pair))];
  return halves.every((half) => half.filter(({ correct }) => correct).length >= LEAST_CORRECT);
}

function usablePairs(pairs: readonly RecordedPair[], { outputs = [] }: CandidateOptions): RecordedPair[] {
  const usable = [...byTransformation(pairs).values()].filter(hasEnough).flat();
  if (usable.length === 0) {
    throw new UsageError(
      `Too few pairs: ${pairs.filter(({ correct }) => correct).length} are correct, and a transformation needs ` +
        `${LEAST_CORRECT} to search and ${LEAST_CORRECT} to keep fresh. Record more cases, or give inputs that the system accepts.`,
    );
  }
  const names = [...new Set(usable.flatMap(({ followUp }) => Object.keys(followUp.output)))];
  if (names.length === 0)
    throw new UsageError('No output is a number in every case. Give a scenario with features of your own.');
  const unknown = outputs.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(
      `The output "${unknown}" is missing, or not a number in every case. ${suggest(unknown, names)}`,
    );
  const incorrect = usable.filter(({ correct }) => !correct).length;
  if (incorrect >= 2 * LEAST_INCORRECT) return usable;
  throw new UsageError(
    incorrect === 0
      ? 'There are no incorrect pairs: no fault changed a number in a successful reply. Name a faulty build, or add features.'
      : `Too few pairs: only ${incorrect} are incorrect. Run more cases under each fault.`,
  );
}

/** Searches half of the cases, and keeps the candidates that earn their place on the other half. */
export async function proposeRelations(
  recorded: readonly RecordedPair[],
  options: CandidateOptions,
): Promise<Proposal> {
  checkSearchOptions(options);
  const pairs = usablePairs(recorded, options);
  const fresh = pairs.filter(isFresh);
  const { candidates, searches, evaluations } = await findCandidates(
    pairs.filter((pair) => !isFresh(pair)),
    options,
  );
  const tried = candidates.map((candidate) => ({ ...candidate, relation: tryOn(candidate, fresh) }));
  const sound = tried.filter(({ relation }) => relation.falsePositives === 0);
  const telling = sound.filter((candidate) => !isTrivial(candidate, fresh));
  const relations = coverKills(telling);
  return {
    relations,
    survivors: mutantsIn(fresh).filter((mutant) => !relations.some(({ kills }) => kills.includes(mutant))),
    searches,
    evaluations,
    dropped: {
      falseAlarm: tried.length - sound.length,
      trivial: sound.length - telling.length,
      addsNoKill: telling.length - relations.length,
    },
  };
}
