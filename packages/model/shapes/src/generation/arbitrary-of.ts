import type * as FastCheck from 'fast-check';
import { loadDependency, SeededRandom } from '@rehearsal/support';
import type { Shape } from '../shape';
import { BOUNDARY } from './boundary-style';
import { Choices, type Decide } from './choices';
import { firstThatFits, ifItFits } from './nothing-fits';
import { PLAUSIBLE } from './plausible-style';
import type { Style } from './style';
import { ValueGenerator } from './value-generator';

const ARBITRARY_ROOM = 80;

interface Generated {
  readonly value: unknown;
  readonly style: Style;
  /** Those that were not 0, in the order that they were made. */
  readonly decisions: ReadonlyMap<string, number>;
  /** The decision that was last lowered; shrinking goes on from there. */
  readonly position: number;
}

function generate(shape: Shape, style: Style, decide: Decide, position = 0): Generated {
  const decisions = new Map<string, number>();
  const choices = new Choices((key, most, draw) => {
    const decision = decide(key, most, draw);
    if (decision > 0) decisions.set(key, decision);
    return decision;
  });
  const site = { choices, path: '', names: [], room: ARBITRARY_ROOM, attempt: 0 };
  return { value: new ValueGenerator(style).generate(shape, site), style, decisions, position };
}

/** 0, then ever closer to `decision`. */
function* lowerThan(decision: number): Generator<number> {
  for (let gap = decision; gap >= 1; gap = Math.floor(gap / 2)) yield decision - gap;
}

function* simplerThan(shape: Shape, { style, decisions, position }: Generated): Generator<Generated> {
  const entries = [...decisions];
  for (let offset = 0; offset < entries.length; offset++) {
    const index = (position + offset) % entries.length;
    const [lowered, decision] = entries[index] as [string, number];
    for (const lower of lowerThan(decision)) {
      const replay: Decide = (key, most) =>
        Math.min(most, key === lowered ? lower : (decisions.get(key) ?? 0));
      const simpler = ifItFits(() => generate(shape, style, replay, index));
      if (simpler) yield simpler;
    }
  }
}

/** Valid values of bounded size, rich in boundary cases. Each step of shrinking is valid too. */
export function arbitraryOf(shape: Shape): FastCheck.Arbitrary<unknown> {
  const { Arbitrary, Stream, Value } = loadDependency<typeof FastCheck>('fast-check');
  const toValue = (generated: Generated): FastCheck.Value<unknown> => new Value(generated.value, generated);

  return new (class extends Arbitrary<unknown> {
    generate(source: FastCheck.Random): FastCheck.Value<unknown> {
      const random = new SeededRandom(source.nextInt());
      const decide: Decide = (_key, _most, draw) => draw(random);
      return toValue(firstThatFits([BOUNDARY, PLAUSIBLE], (style) => generate(shape, style, decide)));
    }

    // eslint-disable-next-line @typescript-eslint/no-unused-vars -- the type guard has to name it
    canShrinkWithoutContext(_value: unknown): _value is unknown {
      return false;
    }

    shrink(_value: unknown, context: unknown): FastCheck.Stream<FastCheck.Value<unknown>> {
      return context === undefined
        ? Stream.nil()
        : new Stream(simplerThan(shape, context as Generated)).map(toValue);
    }
  })();
}
