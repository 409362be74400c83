import { types } from 'node:util';

/** The fields of a `Timestamp` or a `Duration`. */
export type Time = { readonly seconds: number; readonly nanos: number };

const FIRST_SECOND = -62_135_596_800;
const LAST_SECOND = 253_402_300_799;
const LONGEST_DURATION = 315_576_000_000;
const RFC_3339 = /^(\d{4}-\d\d-\d\d)[Tt](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?([Zz]|[+-]\d\d:\d\d)$/;
const DURATION = /^(-?)(\d{1,12})(?:\.(\d{1,9}))?s$/;

function nanosOf(fraction = ''): number {
  return Number(fraction.padEnd(9, '0'));
}

function fractionOf(nanos: number, padding: RegExp): string {
  return nanos === 0 ? '' : `.${String(nanos).padStart(9, '0').replace(padding, '')}`;
}

export function isTimestamp({ seconds, nanos }: Time): boolean {
  return seconds >= FIRST_SECOND && seconds <= LAST_SECOND && nanos >= 0 && nanos < 1e9;
}

/** In UTC, with 0, 3, 6 or 9 digits after the point, as protobuf's JSON has it. */
export function formatTimestamp({ seconds, nanos }: Time): string {
  return `${new Date(seconds * 1000).toISOString().slice(0, 19)}${fractionOf(nanos, /(000)+$/)}Z`;
}

export function parseTimestamp(value: unknown): Time | undefined {
  if (types.isDate(value)) {
    const seconds = Math.floor(+value / 1000);
    return Number.isNaN(seconds) ? undefined : { seconds, nanos: (+value - seconds * 1000) * 1e6 };
  }
  const [, date = '', time = '', fraction, zone = ''] =
    (typeof value === 'string' && RFC_3339.exec(value)) || [];
  const seconds = Date.parse(`${date}T${time}${zone.toUpperCase()}`) / 1000;
  if (Number.isNaN(seconds) || time.startsWith('24')) return undefined;
  // `Date` takes the 30th of February for a day in March.
  const day = Number(date.slice(8));
  return day > 28 && new Date(date).getUTCDate() !== day ? undefined : { seconds, nanos: nanosOf(fraction) };
}

export function isDuration({ seconds, nanos }: Time): boolean {
  return Math.abs(seconds) <= LONGEST_DURATION && Math.abs(nanos) < 1e9 && seconds * nanos >= 0;
}

export function formatDuration({ seconds, nanos }: Time): string {
  return `${seconds < 0 || nanos < 0 ? '-' : ''}${Math.abs(seconds)}${fractionOf(Math.abs(nanos), /0+$/)}s`;
}

export function parseDuration(value: unknown): Time | undefined {
  const [, minus, whole, fraction] = (typeof value === 'string' && DURATION.exec(value)) || [];
  if (whole === undefined) return undefined;
  const sign = minus ? -1 : 1;
  return { seconds: sign * Number(whole), nanos: sign * nanosOf(fraction) };
}
