/** The start, the end, and whatever is marked. */
export function withinLimit<Row>(rows: readonly Row[], limit: number, isKept?: (row: Row) => boolean): Row[] {
  const [head, tail] = [Math.ceil(limit / 2), rows.length - Math.floor(limit / 2)];
  return rows.filter((row, place) => place < head || place >= tail || isKept?.(row));
}
