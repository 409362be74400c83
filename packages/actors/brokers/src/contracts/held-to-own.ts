import { distinctViolations, type ContractEvents, type EventVerdict } from '@rehearsal/contract';
import { isIn, isSent } from './declarations';

/** The verdict of all contracts, with that of the sender's own first, however well another's message fits. */
export function heldToOwn(
  verdict: EventVerdict | undefined,
  own: ContractEvents | undefined,
  judge: (contract: ContractEvents) => EventVerdict | undefined,
): EventVerdict | undefined {
  if (own === undefined || verdict === undefined) return verdict;
  const first = verdict.matches.find(({ operation }) => operation.name === verdict.name);
  if (first === undefined || isIn(own, first)) return verdict;
  const owns = judge(own);
  if (!owns?.matches.some(isSent)) return verdict;
  // Another sender's message is an alternative to its own, which it need not fit.
  const others = verdict.matches.filter(
    (one) => !isIn(own, one) && (!isSent(one) || one.violations.length === 0),
  );
  const matches = [...owns.matches, ...others];
  return { ...owns, matches, violations: distinctViolations(matches.flatMap((one) => one.violations)) };
}
