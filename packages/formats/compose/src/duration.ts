const UNITS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 36e5,
  d: 864e5,
  w: 6048e5,
};
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|ms|s|m|h|d|w)/g;

/** Of a time such as `1m30s`. */
export function millisecondsOf(text: string | undefined): number | undefined {
  if (text === '0') return 0;
  if (!text || text.replace(PART, '') !== '') return undefined;
  return [...text.matchAll(PART)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0),
    0,
  );
}
