import type { AvroType } from './avro-type';

// Dates and times stay the numbers that they are on the wire, as a service that uses avsc sees them.

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const DAY = 86_400_000n;
const SOME_MOMENTS = [1_705_314_600_000n, 1_718_964_900_000n, 1_730_822_400_000n];
const PER_MILLISECOND = new Map([
  ['millis', 1n],
  ['micros', 1000n],
  ['nanos', 1_000_000n],
]);

function partsOf({ logical }: AvroType): { what: string | undefined; unit: bigint } {
  const [, what, unit = 'millis'] =
    /^(?:local-)?(date|time|timestamp)(?:-(millis|micros|nanos))?$/.exec(String(logical?.logicalType)) ?? [];
  return { what, unit: PER_MILLISECOND.get(unit) ?? 1n };
}

/** Of an int or a long. */
export function rangeOf(type: AvroType): [least: bigint, most: bigint] {
  const limit = type.kind === 'int' ? 2n ** 31n : 2n ** 63n;
  const time = type.logical && partsOf(type);
  return time?.what === 'time' && DAY * time.unit < limit ? [0n, DAY * time.unit - 1n] : [-limit, limit - 1n];
}

/** Without them, a sampled moment would lie in the first second of 1970. */
export function usualValuesOf(type: AvroType): bigint[] {
  const { what, unit } = partsOf(type);
  if (what === undefined) return [];
  return SOME_MOMENTS.map((moment) =>
    what === 'date' ? moment / DAY : (what === 'time' ? moment % DAY : moment) * unit,
  );
}
