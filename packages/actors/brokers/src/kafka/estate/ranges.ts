/** Offsets, as the start and the end of each unbroken stretch, in order. */
export type Ranges = number[];

/** How many of the numbers are at most the offset, which is odd within a stretch. */
function rankOf(ranges: Ranges, offset: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle] as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first offset, from this one on, that is not among them. */
export function firstOutside(ranges: Ranges | undefined, offset: number): number {
  const rank = ranges ? rankOf(ranges, offset) : 0;
  return rank % 2 === 1 ? (ranges?.[rank] as number) : offset;
}

export function include(ranges: Ranges, offset: number): void {
  const rank = rankOf(ranges, offset);
  if (rank % 2 === 1) return;
  const [joinsLeft, joinsRight] = [ranges[rank - 1] === offset, ranges[rank] === offset + 1];
  if (joinsLeft && joinsRight) ranges.splice(rank - 1, 2);
  else if (joinsLeft) ranges[rank - 1] = offset + 1;
  else if (joinsRight) ranges[rank] = offset;
  else ranges.splice(rank, 0, offset, offset + 1);
}

/** Those that a partition can still hold. If any lie past its end, it has been made anew, and holds none. */
export function within(ranges: Ranges, start: number, end: number): Ranges {
  return (ranges.at(-1) ?? 0) > end ? [] : ranges.slice(rankOf(ranges, start) & ~1);
}
