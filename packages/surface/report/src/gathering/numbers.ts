import type { Message } from '@rehearsal/core';
import type { Passage } from './merge-sightings';

/** a to z, then aa. */
function lettersFor(place: number): string {
  return (place < 26 ? '' : lettersFor(Math.floor(place / 26) - 1)) + String.fromCharCode(97 + (place % 26));
}

export interface Numbered {
  readonly id: number;
  readonly number: string;
}

/**
 * The number of each sighting in a diagram. Each trace counts from 1, and again after a reset. So where numbers would
 * repeat, one trace keeps its own, and the others get letters: it is the one whose numbers the failure quotes.
 * @param marked The sighting of a passage that a check points to.
 * @param quoted A sighting that a failure speaks of. Without one, a timeline may still show the latest messages.
 */
export function numbersOf(
  passages: readonly Passage[],
  marked: (passage: Passage) => Message | undefined,
  quoted: Message | undefined,
): Map<Message, Numbered> {
  const main = (quoted ?? passages.at(-1)?.message)?.recording;
  const counted = passages.map(
    (passage) =>
      [
        passage,
        marked(passage) ?? passage.sightings.find((one) => one.recording === main) ?? passage.message,
      ] as const,
  );
  const isAmbiguous = new Set(counted.map(([, { id }]) => id)).size < counted.length;
  const letters = new Map([[main, '']]);
  const numbers = new Map<Message, Numbered>();
  for (const [{ sightings }, { id, recording }] of counted) {
    if (isAmbiguous && !letters.has(recording)) letters.set(recording, lettersFor(letters.size - 1));
    for (const sighting of sightings)
      numbers.set(sighting, { id, number: `${id}${letters.get(recording) ?? ''}` });
  }
  return numbers;
}
