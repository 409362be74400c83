const ESCAPE =
  /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|\\(?:u[\da-f]{4}|x[\da-f]{2}|["'\\/nrt])|&(?:#x[\da-f]{1,4}|#\d{1,4}|amp|lt|gt|quot|apos);/gi;

const NAMED: Readonly<Record<string, string>> = {
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
};

function meaningOf(escape: string): string {
  if (escape.startsWith('%')) return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
  const named = NAMED[escape];
  if (named !== undefined || escape.length === 2) return named ?? escape.slice(1);
  const [, hex, decimal] = /^(?:\\[ux]|&#x)(\w+)|^&#(\d+)/i.exec(escape) ?? [];
  const code = hex === undefined ? Number(decimal) : parseInt(hex, 16);
  return Number.isNaN(code) ? escape : String.fromCharCode(code);
}

export interface Unescaped {
  readonly text: string;
  /** Where a place in `text` was before. */
  readonly origin: (index: number) => number;
}

/**
 * The text with one layer of URL, JSON and XML escapes undone; undefined if it has none. Encoders differ in what they
 * escape, so it is surer to search this than to guess how a secret was written.
 */
export function unescape(escaped: string): Unescaped | undefined {
  if (!/[%\\&]/.test(escaped)) return undefined;
  const ends: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = escaped.replace(ESCAPE, (escape, index: number) => {
    const meaning = meaningOf(escape);
    shifts.push((shift += escape.length - meaning.length));
    ends.push(index + escape.length - shift);
    return meaning;
  });
  if (shift === 0) return undefined;
  const origin = (index: number): number => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] as number) <= index) low = middle + 1;
      else high = middle;
    }
    return index + (shifts[low - 1] ?? 0);
  };
  return { text, origin };
}
