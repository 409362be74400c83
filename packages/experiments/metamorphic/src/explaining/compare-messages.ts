import type { Message } from '@rehearsal/core';
import type { Execution } from '../execution';
import type { Parting } from '../expectation';
import { alignMessages } from '../messages/align-messages';
import { differingFields, isUsualId } from '../messages/message-content';
import type { Counterexample } from '../relation-result';
import { isStimulus } from './find-parting';
import { groundsOf } from './grounds';

/** A message of the source beside its counterpart in a follow-up. */
export interface ComparedMessages extends Parting {
  readonly standing: 'same' | 'different' | 'reordered' | 'ignored';
  /** The paths at which the two differ. */
  readonly fields: readonly string[];
  readonly isParting: boolean;
}

function isOneOf(row: Parting, parting: Parting | undefined): boolean {
  return (['source', 'followUp'] as const).some((side) => row[side] && row[side] === parting?.[side]);
}

/** All the messages of the two, compared as the broken expectation compares them. */
export function compareMessages(counterexample: Counterexample, followUp: Execution): ComparedMessages[] {
  const { source } = counterexample;
  const { needs, isOwnParting } = groundsOf(counterexample);
  const { rules = { isId: isUsualId }, choose } = needs?.messageScope ?? {};
  const chosen = choose && new Set([...choose(source), ...choose(followUp)]);
  const parting = followUp === counterexample.followUp ? counterexample.parting : undefined;
  const aligned = alignMessages(
    source.trace.messages,
    followUp === source ? [] : followUp.trace.messages,
    rules,
  );
  const partingRows = aligned.filter((row) => isOneOf(row, parting));
  return aligned.map((row) => {
    const isParting = partingRows.includes(row);
    const fieldsBy = (given: typeof rules): string[] =>
      row.source && row.followUp ? differingFields(row.source, row.followUp, given) : [];
    const compared = row.isSame ? [] : fieldsBy(rules);
    // Where nothing else differs at the parting, it is the ids that do.
    const isOfIds =
      isParting && compared.length === 0 && partingRows.length === 1 && (choose ?? !isOwnParting);
    const fields = isOfIds ? fieldsBy({ ...rules, isId: () => false }) : compared;
    const isAlike = row.source && row.followUp && fields.length === 0;
    const alike = isParting && partingRows.length > 1 ? 'reordered' : 'same';
    const isIgnored = chosen && ![row.source, row.followUp].some((one) => one && chosen.has(one));
    const standing = isIgnored ? 'ignored' : isAlike ? alike : 'different';
    return {
      source: row.source,
      followUp: row.followUp,
      standing,
      fields: isIgnored ? [] : fields,
      isParting,
    };
  });
}

/** The message at which the executions part. The test's own request differs by design, and so is none. */
export function suspectOf(counterexample: Counterexample): Message | undefined {
  const { parting = {} } = counterexample;
  const { isOwnParting, tester } = groundsOf(counterexample);
  if (!isOwnParting && isStimulus(parting, counterexample, tester)) return undefined;
  return parting.followUp ?? parting.source;
}

/**
 * The message that broke the relation: one that it compared, or a reply to the test. A first difference between the
 * services may be as harmless as a receipt's number.
 */
export function culpritOf(counterexample: Counterexample): Message | undefined {
  const { source, followUp } = counterexample.parting ?? {};
  const { isOwnParting, tester } = groundsOf(counterexample);
  const requests = { source: source?.answers, followUp: followUp?.answers };
  return isOwnParting || isStimulus(requests, counterexample, tester) ? suspectOf(counterexample) : undefined;
}
