/** Up to here, a call of `indexOf` costs more than the search itself. */
const SHORT = 512;

/** Gives a function that says where a word first stands in a payload, or -1. It is for a search of every event. */
export function searchFor(text: string): (payload: Buffer) => number {
  const word = Buffer.from(text);
  const last = word.length - 1;
  // Horspool's method: the byte under the word's end tells how far the word may move on.
  const steps = new Uint8Array(256).fill(word.length);
  word.subarray(0, last).forEach((byte, index) => (steps[byte] = last - index));
  return (payload) => {
    if (payload.length > SHORT) return payload.indexOf(word);
    for (
      let start = 0;
      start + last < payload.length;
      start += steps[payload[start + last] as number] as number
    ) {
      let index = last;
      while (index >= 0 && payload[start + index] === word[index]) index--;
      if (index < 0) return start;
    }
    return -1;
  };
}
