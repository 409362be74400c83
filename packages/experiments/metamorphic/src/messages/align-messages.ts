import type { Message } from '@rehearsal/core';
import type { Parting } from '../expectation';
import { fingerprint, outlineOf, type OutlineRules } from '../values/outline';
import { pairKeys } from '../values/pair-up';
import { contentOf, isUsualId, labelOf } from './message-content';

/** A message of one execution beside its counterpart in the other. */
export interface AlignedMessages extends Parting {
  /** Whether both are there, and equal but for their ids. */
  readonly isSame: boolean;
}

/** In the source's order. Equal messages pair first, and then those that differ only in their payload. */
export function alignMessages(
  source: readonly Message[],
  followUp: readonly Message[],
  rules: OutlineRules = { isId: isUsualId },
): AlignedMessages[] {
  const textOf = (message: Message): string => fingerprint(outlineOf(contentOf(message), rules).value);
  const equals = pairKeys(source.map(textOf), followUp.map(textOf));
  const taken = new Set(equals);
  const alike = pairKeys(
    source.map((message, place) => (equals[place] === undefined ? labelOf(message) : 'paired')),
    followUp.map((message, place) => (taken.has(place) ? 'taken' : labelOf(message))),
  );
  const partners = equals.map((partner, place) => partner ?? alike[place]);
  const paired = new Set(partners);
  const extras = followUp
    .map((_, place) => place)
    .filter((place) => !paired.has(place))
    .reverse();
  const extrasBefore = (limit: number): AlignedMessages[] => {
    const rows: AlignedMessages[] = [];
    while ((extras.at(-1) ?? Infinity) < limit)
      rows.push({ followUp: followUp[extras.pop() ?? -1], isSame: false });
    return rows;
  };
  const rows = source.flatMap((message, place) => {
    const partner = partners[place] ?? -1;
    return [
      ...extrasBefore(partner),
      { source: message, followUp: followUp[partner], isSame: equals[place] !== undefined },
    ];
  });
  return [...rows, ...extrasBefore(Infinity)];
}
