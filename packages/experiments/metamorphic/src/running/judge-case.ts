import { NotApplicable, type Execution } from '../execution';
import type { Grounds } from '../explaining/grounds';
import type { Expectation, Parting } from '../expectation';
import { answerOf, type Plan } from './plan';

export interface Failure {
  readonly verdict: 'violated';
  readonly source: Execution;
  readonly followUp: Execution;
  readonly followUps: readonly Execution[];
  readonly reason: string;
  readonly parting?: Parting | undefined;
  /** Present if an expectation was broken. */
  readonly grounds?: Grounds | undefined;
  /** Present if an execution threw. */
  readonly thrown?: { readonly error: unknown } | undefined;
}

/** What one source input, with its follow-ups, came to. */
export type CaseOutcome =
  | Failure
  | {
      readonly verdict: 'holds';
      readonly held: readonly Expectation[];
      readonly silent: ReadonlyMap<Expectation, string>;
    }
  | { readonly verdict: 'skipped'; readonly reason: string };

export async function judgeCase(
  { definition, expectations, form }: Plan,
  source: Execution,
  all: readonly Execution[],
): Promise<CaseOutcome> {
  const { when = () => true } = definition;
  const meets = (followUp: Execution): boolean => answerOf(definition, 'when', when(source, followUp));
  const followUps = all.filter(meets);
  if (all.length > 0 ? followUps.length === 0 : !meets(source)) {
    return { verdict: 'skipped', reason: 'the executions did not meet "when"' };
  }
  const held: Expectation[] = [];
  const silent = new Map<Expectation, string>();
  for (const expectation of expectations) {
    try {
      const finding = await expectation.judge(source, followUps, form === 'before-and-after');
      if (finding.verdict === 'violated') {
        const { reason, parting, spots, followUp } = finding;
        const grounds = { needs: expectation.needs, spots, followUp, isOwnParting: parting !== undefined };
        const executions = { source, followUps, followUp: followUp ?? followUps[0] ?? source };
        return { verdict: 'violated', ...executions, reason, parting, grounds };
      }
      if (finding.verdict === 'holds') held.push(expectation);
      else silent.set(expectation, finding.reason);
    } catch (error) {
      if (!(error instanceof NotApplicable)) throw error;
      silent.set(expectation, error.message);
    }
  }
  return held.length > 0
    ? { verdict: 'holds', held, silent }
    : { verdict: 'skipped', reason: [...new Set(silent.values())].join('; ') };
}
