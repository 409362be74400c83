/**
 * Whether two words differ only in case, or by one letter that is added, lost, changed or swapped with the next. It is far
 * stricter than a suggestion, since it decides whether something fails: `paid` and `placed`, or `v1` and `v2`, are two words.
 */
export function isSlip(given: string, meant: string): boolean {
  if (given === meant) return false;
  const [one, other] = [given.toLowerCase(), meant.toLowerCase()];
  if (one === other) return true;
  let start = 0;
  while (one[start] === other[start]) start++;
  const [rest, otherRest] = [one.slice(start), other.slice(start)];
  if (/^\d/.test(rest) || /^\d/.test(otherRest)) return false;
  const length = Math.max(one.length, other.length);
  const isSwap = rest[0] === otherRest[1] && rest[1] === otherRest[0] && rest.slice(2) === otherRest.slice(2);
  if (isSwap || rest.slice(1) === otherRest || rest === otherRest.slice(1)) return length >= 4;
  // Many short words are a letter apart, and a last letter often counts things, as in `zoneA`.
  return length >= 6 && rest.length > 1 && rest.slice(1) === otherRest.slice(1);
}
