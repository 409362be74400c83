export const REDACTED = '[redacted]';

/** A stretch of a text that is secret. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** Whether the marker needs quotes there, as in place of a JSON number. */
  readonly needsQuotes?: boolean;
  /** Whether it is a secret for certain, even if it reads like a word. */
  readonly isCertain?: boolean;
}

/** The spans of the group `secret`, or else of the whole, in the matches of a `dg` pattern that `accept` takes. */
export function matchSpans(
  text: string,
  pattern: RegExp,
  accept: (secret: string, match: RegExpExecArray) => boolean = () => true,
): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    const [start, end] = match.indices?.groups?.secret ?? [match.index, pattern.lastIndex];
    if (accept(text.slice(start, end), match)) spans.push({ start, end, isCertain: true });
  }
  return spans;
}

/** What a sticky pattern matches at `index`. */
export function matchAt(text: string, pattern: RegExp, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function endOf(text: string, pattern: RegExp, index: number): number | undefined {
  return matchAt(text, pattern, index) ? pattern.lastIndex : undefined;
}

/** In order, with one span for each run of those that overlap. */
export function merged(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start || other.end - one.end)) {
    const last = runs.at(-1);
    if (span.end <= Math.max(span.start, last?.end ?? 0)) continue;
    if (last && span.start < last.end) runs[runs.length - 1] = { ...last, end: span.end };
    else runs.push(span);
  }
  return runs;
}

/** The text from `from` on, with the marker in place of the spans. */
export function cover(text: string, spans: readonly Span[], from = 0): string {
  let result = '';
  let done = from;
  for (const { start, end, needsQuotes } of merged(spans)) {
    if (end <= from) continue;
    result += text.slice(done, start) + (needsQuotes ? `"${REDACTED}"` : REDACTED);
    done = end;
  }
  return result + text.slice(done);
}
