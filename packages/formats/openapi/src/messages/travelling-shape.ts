import { sameValue, type Shape } from '@rehearsal/shapes';
import { lazy } from '@rehearsal/support';

/** What the receiver would decode if the value were sent; undefined if it would find fault with it. */
export type RoundTrip = (value: unknown) => unknown;

function attempt(roundTrip: RoundTrip, value: unknown): unknown {
  try {
    return roundTrip(value);
  } catch {
    // What cannot be written is simply no candidate.
    return undefined;
  }
}

/** The examples that are valid, as decoding would give them. */
export function arrivingExamples(examples: readonly unknown[], roundTrip: RoundTrip): unknown[] {
  return examples.map((example) => attempt(roundTrip, example)).filter((value) => value !== undefined);
}

/**
 * The values of `shape` that arrive as they were sent. A query cannot tell an empty array from none, for instance,
 * and XML cannot hold every character.
 */
export function travellingShape(
  shape: Shape,
  examples: () => readonly unknown[],
  roundTrip?: RoundTrip,
): Shape {
  const found = lazy(examples);
  const arrives = (value: unknown): boolean => {
    const arrived = roundTrip && attempt(roundTrip, value);
    return arrived !== undefined && sameValue(value, arrived);
  };
  return {
    kind: 'union',
    options: [shape],
    accepts: roundTrip && arrives,
    get examples() {
      return found();
    },
  };
}
