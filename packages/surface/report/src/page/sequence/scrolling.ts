/** As in the style sheet. */
export const ROW_HEIGHT = 36;

/** Where to scroll for a row. One that is near comes just into view, and one that is far to the middle. */
export function topFor(place: number, scrolled: number, height: number): number {
  const [top, room] = [place * ROW_HEIGHT, height - ROW_HEIGHT];
  const nearest = Math.min(top, Math.max(top - room, scrolled));
  return Math.abs(nearest - scrolled) > 2 * ROW_HEIGHT ? top - room / 2 : nearest;
}

/** Where to scroll for an arrow, all in pixels. Of one that is wider than the view, the head is shown. */
export function leftFor(
  { tail, heads, lane }: { tail: number; heads: readonly number[]; lane: number },
  scrolled: number,
  width: number,
): number {
  const fits = Math.max(tail, ...heads) - Math.min(tail, ...heads) <= width;
  const ends = fits ? [tail, ...heads] : heads.slice(0, 1);
  const [left, right] = [Math.min(...ends), Math.max(...ends)];
  const margin = Math.min(lane / 2, (width - (right - left)) / 2);
  if (fits) return Math.min(left - margin, Math.max(right + margin - width, scrolled));
  return left < tail ? left - margin : right + margin - width;
}
