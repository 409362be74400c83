/** Markdown, to go into docs/studies.md as it is. */
export function table(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cells = [headings, headings.map(() => '---'), ...rows].map((row) => row.map(String));
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

/** `12 (40%)`. */
export function share(count: number, total: number): string {
  return total === 0 ? String(count) : `${count} (${Math.round((100 * count) / total)}%)`;
}
