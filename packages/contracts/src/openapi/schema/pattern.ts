/** A schema's pattern. Many are valid only without the `u` flag; one in another language's syntax gives undefined. */
export function patternOf(source: string): RegExp | undefined {
  for (const flags of ['u', '']) {
    // Without the flag, these would be read as plain letters and refuse good values.
    if (flags === '' && /\\([pP]\{|[AZzQ])/.test(source)) break;
    try {
      return new RegExp(source, flags);
    } catch {
      continue;
    }
  }
  return undefined;
}
