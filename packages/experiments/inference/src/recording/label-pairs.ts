import { getField } from '@rehearsal/support';
import { compare } from '../formulas/comparison';
import { featuresOf, numbersKey } from '../pairs/check-pairs';
import { featureIn, type ExecutionPair, type Feature } from '../pairs/pair';
import { byTransformation, type RecordedPair } from '../pairs/recording';
import { withFeatures } from '../pairs/with-features';
import { isTally } from './measure';

/** An output has changed when it has moved by more than both. */
export interface Margin {
  readonly absolute: number;
  /** A share of the original value. */
  readonly relative: number;
}

/** The outputs that are not as in the original, in the source or in the follow-up. */
export function changedOutputs(original: ExecutionPair, other: ExecutionPair, margin: Margin): string[] {
  const changed = (['source', 'followUp'] as const).flatMap((side) =>
    Object.keys({ ...original[side].output, ...other[side].output }).filter((name) => {
      const [old = 0, next = 0] = [original, other].map(
        (pair) => getField(pair[side].output, name) as number | undefined,
      );
      const allowed = Math.max(margin.absolute, margin.relative * Math.abs(old));
      return !compare(old, '==', next) && Math.abs(next - old) > allowed;
    }),
  );
  return [...new Set(changed)];
}

function squared(pairs: readonly RecordedPair[], unsteady: ReadonlySet<string>): RecordedPair[] {
  const correct = pairs.filter((pair) => pair.correct);
  const isKnownIn = (pair: ExecutionPair, feature: Feature): boolean =>
    isTally(feature.name) || featureIn(pair, feature) !== undefined;
  const found = featuresOf(correct);
  const outputs = new Set(found.filter(({ part }) => part === 'output').map(({ name }) => name));
  const onBothSides = (name: string): Feature[] =>
    (['source', 'followUp'] as const).map((side) => ({ side, part: 'output', name }));
  const features = [
    ...found.filter(({ part }) => part === 'input').map((feature) => [feature]),
    ...[...outputs].filter((name) => !unsteady.has(name)).map(onBothSides),
  ]
    .filter((together) => together.every((feature) => correct.every((pair) => isKnownIn(pair, feature))))
    .flat();
  const isKept = (name: string): boolean =>
    features.some((one) => one.part === 'output' && one.name === name);
  const whole = pairs
    .filter((pair) => features.every((feature) => isKnownIn(pair, feature)))
    .map((pair) => ({ ...pair, ...withFeatures(pair, features), changed: pair.changed?.filter(isKept) }));
  const rightAnswers = new Set(
    whole.filter((pair) => pair.correct).map((pair) => numbersKey(pair, features)),
  );
  return whole.filter(
    (pair) => pair.correct || (pair.changed?.length !== 0 && !rightAnswers.has(numbersKey(pair, features))),
  );
}

/**
 * Gives a transformation's pairs the same fields: those that every correct pair has, less the unsteady outputs.
 * A faulty pair is left out if it lacks one, or if its numbers are also those of a correct pair.
 */
export function squarePairs(pairs: readonly RecordedPair[], unsteady: ReadonlySet<string>): RecordedPair[] {
  return [...byTransformation(pairs).values()].flatMap((group) => squared(group, unsteady));
}
