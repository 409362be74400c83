import { translatePattern } from './translate-pattern';

/** Without the `u` flag, JavaScript would take these for plain characters. */
const FOREIGN = /\\(?:[pPx]\{|p[LN]|[AGQRZaehz])|\[:\^?\w+:\]|&&\[|-\[(?:\\.|[^\]\\])+\]\]|\{,\d+\}/;

function attempt(compile: () => RegExp): RegExp | undefined {
  try {
    return compile();
  } catch {
    return undefined;
  }
}

/**
 * A schema's pattern, in JavaScript's syntax or that of another language; undefined if it is in none that we read.
 * @param backtracks For a generator, which cannot read what possessive quantifiers become.
 */
export function patternOf(source: string, backtracks = false): RegExp | undefined {
  return (
    attempt(() => new RegExp(source, 'u')) ??
    (FOREIGN.test(source.replaceAll('\\\\', '')) ? undefined : attempt(() => new RegExp(source))) ??
    attempt(() => translatePattern(source, backtracks))
  );
}
