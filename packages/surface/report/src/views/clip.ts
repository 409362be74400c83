import { plural } from '@rehearsal/support';

/** A multiple of four, so that base64 can be cut there. */
export const LONGEST_TEXT = 200_000;

/** Keeps one huge payload from making the report unusable. */
export function clip(text: string): string {
  const rest = text.length - LONGEST_TEXT;
  return rest > 0 ? `${text.slice(0, LONGEST_TEXT)}\n[${plural(rest, 'more character')} left out]` : text;
}

/** A stored value for a person: a text as it is, and anything else as JSON. */
export function showValue(value: unknown): string {
  return clip(typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? 'nothing'));
}
