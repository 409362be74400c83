import { fits } from '../checking/fits';
import { BOUNDARY } from '../generation/boundary-style';
import { Choices } from '../generation/choices';
import { ifItFits } from '../generation/nothing-fits';
import { lengthsMatching, textMatching } from '../generation/text-matching';
import { ValueGenerator } from '../generation/value-generator';
import type { Shape } from '../shape';

const LONGEST_TRIED = 300;

function* candidatesOf(shape: Shape, tries: number): Generator<unknown> {
  yield* shape.examples ?? [];
  for (let seed = 0; seed < tries; seed++) {
    const site = { choices: Choices.fromSeed(seed), path: '', names: [], room: 12, attempt: 0 };
    const value = ifItFits(() => new ValueGenerator(BOUNDARY).generate(shape, site));
    if (value === undefined) return;
    yield value;
  }
}

/** Patterns often differ only in a count, which chance alone would seldom hit. */
function* textsOfEachLength(shape: Shape): Generator<string> {
  for (const pattern of shape.kind === 'string' ? (shape.patterns ?? []) : []) {
    const [least, most] = lengthsMatching(pattern);
    for (let length = least; length <= Math.min(most, least + LONGEST_TRIED); length++) {
      yield textMatching(
        pattern,
        { lengths: [length, length], varied: true, repeats: [0, length] },
        Choices.fromSeed(length),
      );
    }
  }
}

/** Searches, always in the same way, for a value of the shape that `isWitness`. Finding none proves nothing. */
export function findWitness(
  shape: Shape,
  isWitness: (value: unknown) => boolean,
  tries = 400,
): { value: unknown } | undefined {
  for (const candidates of [candidatesOf(shape, tries), textsOfEachLength(shape)]) {
    for (const value of candidates) if (isWitness(value) && fits(shape, value)) return { value };
  }
  return undefined;
}
