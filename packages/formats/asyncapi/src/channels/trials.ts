import { isLikelier, type Likeness } from '@rehearsal/contract';
import type { MessageModel } from '../model/models';
import type { ReadPayload } from '../payloads/payload';
import { strangenessOf } from './event-message';
import { likenessOf } from './likeness-of';

/** A value, tried as one message. */
export interface Trial extends ReadPayload {
  readonly model: MessageModel;
  readonly likeness: () => Likeness;
}

export function trialOf(
  model: MessageModel,
  { value, isDecoded, violations }: ReadPayload,
  isNamed = false,
): Trial {
  let known: Likeness | undefined;
  const likeness = (): Likeness => (known ??= likenessOf(model.payload, value, violations, isNamed));
  return { model, value, isDecoded, violations, likeness };
}

function leastBy<One>(all: readonly One[], measure: (one: One) => number): readonly One[] {
  if (all.length < 2) return all;
  const measures = all.map(measure);
  const least = Math.min(...measures);
  return all.filter((_, index) => measures[index] === least);
}

/** Those that the value is valid for, unless it has more of the fields of another: then it is a broken one of those. */
function candidatesAmong<One extends Trial>(trials: readonly One[]): readonly One[] {
  const valid = trials.filter(({ violations }) => violations.length === 0);
  if (valid.length === 0 || valid.length === trials.length) return trials;
  if (valid.some(({ likeness }) => likeness().isComplete)) return valid;
  const likelier = trials.filter((one) =>
    valid.every((rival) => isLikelier(one.likeness(), rival.likeness())),
  );
  return likelier.length > 0 ? likelier : valid;
}

/** Those that the value fits best: by its violations, and by the fields that their schemas do not declare. */
export function nearestOf<One extends Trial>(trials: readonly One[]): readonly One[] {
  if (trials.every(({ model }) => model.payload === trials[0]?.model.payload))
    return leastBy(trials, ({ violations }) => violations.length);
  return leastBy(
    candidatesAmong(trials),
    ({ model, value, violations }) => violations.length + strangenessOf(model, value),
  );
}
