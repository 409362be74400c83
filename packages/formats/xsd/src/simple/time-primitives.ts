import { types } from 'node:util';
import type { Primitive } from './primitive';
import { printString } from './text-primitives';

const YEAR = '(?<year>-?(?!0000)(?:[1-9]\\d{4,}|\\d{4}))';
const MONTH = '(?<month>0[1-9]|1[0-2])';
const DAY = '(?<day>0[1-9]|[12]\\d|3[01])';
const TIME = '(?<time>(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d+)?|24:00:00(?:\\.0+)?)';
const ZONE = '(?<zone>Z|[+-](?:(?:0\\d|1[0-3]):[0-5]\\d|14:00))?';
const DURATION =
  /^(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d*)?|\.\d+)S)?)?$/;

const SECONDS_A_DAY = 86_400;
const WIDEST_OFFSET = 14 * 3600;

type Fields = Partial<Record<'year' | 'month' | 'day' | 'time' | 'zone', string>>;

/** Days since 1970. The calendar repeats every 400 years, which keeps any year within what `Date` holds. */
function dayNumber(year: number, month: number, day: number): number {
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - cycles * 400, month - 1, day) / 1000 / SECONDS_A_DAY + cycles * 146_097;
}

function isRealDay({ year = '2000', month = '01', day = '01' }: Fields): boolean {
  return day < '29' || dayNumber(+year, +month, +day) < dayNumber(+year, +month + 1, 1);
}

function clockSeconds(clock: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = clock.split(':').map(Number);
  return hours * 3600 + minutes * 60 + seconds;
}

function toSeconds({ year = '2000', month = '01', day = '01', time = '0', zone = 'Z' }: Fields): number {
  const offset = zone === 'Z' ? 0 : clockSeconds(zone.slice(1)) * (zone.startsWith('-') ? -1 : 1);
  return dayNumber(+year, +month, +day) * SECONDS_A_DAY + clockSeconds(time) - offset;
}

/** Whole seconds spread between two bounds, or else a few steps in from the only one. */
function secondsBetween(lower: number | undefined, upper: number | undefined): number[] {
  if (lower !== undefined && upper !== undefined)
    return [1, 2, 3, 4].map((fifth) => Math.round(lower + ((upper - lower) * fifth) / 5));
  const steps = [60, 3600, 2 * SECONDS_A_DAY, 62 * SECONDS_A_DAY, 732 * SECONDS_A_DAY];
  return steps.map((step) => Math.round(lower === undefined ? (upper ?? 0) - step : lower + step));
}

/** Other ways to write what a `Date` gave, none of which loses a digit. */
function spellingsInUtc(text: string): string[] {
  const bare = text.replace(/Z$/, '');
  const longer = bare.includes('.') ? [3, 4, 6].map((zeros) => bare + '0'.repeat(zeros)) : [];
  const forms = [bare, bare.replace(/\.000$/, ''), ...longer];
  return ['Z', '+00:00', ''].flatMap((zone) => forms.map((form) => form + zone));
}

function moment(what: string, layout: string, fromIso: (iso: string) => string): Primitive {
  const form = new RegExp(`^${layout}${ZONE}$`);
  const fieldsOf = (text: unknown): Fields => form.exec(String(text))?.groups ?? {};
  const secondsOf = (text: string | undefined): number | undefined =>
    text === undefined ? undefined : toSeconds(fieldsOf(text));
  const printDate = (date: Date): string | undefined =>
    Number.isNaN(date.getTime()) ? undefined : fromIso(date.toISOString().replace(/^\+0*|^(-)0{1,2}/, '$1'));
  return {
    expected: `${what} such as "${fromIso('2030-01-31T09:30:00Z')}"`,
    parse: (text) =>
      form.test(text) && (!/-(?:29|3)/.test(text) || isRealDay(fieldsOf(text))) ? text : undefined,
    print: (value) => (types.isDate(value) ? printDate(value) : printString(value)),
    between(lower, upper) {
      const zone = fieldsOf(lower ?? upper).zone ? 'Z' : '';
      return secondsBetween(secondsOf(lower), secondsOf(upper)).flatMap(
        (seconds) => printDate(new Date(seconds * 1000))?.replace(/(\.000Z)?$/, zone) ?? [],
      );
    },
    compare(left, right) {
      const [ours, theirs] = [fieldsOf(left), fieldsOf(right)];
      const difference = toSeconds(ours) - toSeconds(theirs);
      // A moment with no zone could be in any, so near one that has a zone it is neither before nor after.
      const isUncertain = !ours.zone !== !theirs.zone && Math.abs(difference) <= WIDEST_OFFSET;
      return isUncertain ? NaN : difference;
    },
    canonical(value) {
      const fields = fieldsOf(value);
      const [time, fraction = ''] = (fields.time ?? '0').split('.');
      return `${toSeconds({ ...fields, time })}.${fraction.replace(/0+$/, '')}${fields.zone ? 'Z' : ''}`;
    },
    respell: spellingsInUtc,
  };
}

/** Months differ in length, so XML Schema compares durations from each of these starts. */
const DURATION_STARTS = [
  [1696, 9],
  [1697, 2],
  [1903, 3],
  [1903, 7],
] as const;

function durationEnds(text: unknown): number[] {
  const [, sign, ...parts] = DURATION.exec(String(text)) ?? [];
  const [years = 0, months = 0, days = 0, hours = 0, minutes = 0, seconds = 0] = parts.map(
    (part: string | undefined) => Number(part ?? 0) * (sign === '-' ? -1 : 1),
  );
  const time = hours * 3600 + minutes * 60 + seconds;
  return DURATION_STARTS.map(
    ([year, month]) => (dayNumber(year + years, month + months, 1) + days) * SECONDS_A_DAY + time,
  );
}

function lengthOf(text: string | undefined): number | undefined {
  return text === undefined ? undefined : (durationEnds(text)[0] ?? 0) - (durationEnds('P0D')[0] ?? 0);
}

const duration: Primitive = {
  expected: 'a duration such as "P1DT12H"',
  parse: (text) => (DURATION.test(text) ? text : undefined),
  print: printString,
  canonical: (value) => durationEnds(value).join(),
  between: (lower, upper) =>
    secondsBetween(lengthOf(lower), lengthOf(upper)).map(
      (seconds) => `${seconds < 0 ? '-' : ''}PT${Math.abs(seconds)}S`,
    ),
  compare(left, right) {
    const theirs = durationEnds(right);
    const [first = NaN, ...others] = durationEnds(left).map((end, index) =>
      Math.sign(end - (theirs[index] ?? NaN)),
    );
    return others.every((sign) => sign === first) ? first : NaN;
  },
};

const dateOf = (iso: string): string => iso.slice(0, iso.indexOf('T'));

export const TIME_PRIMITIVES: Readonly<Record<string, Primitive>> = {
  dateTime: moment('a date and time', `${YEAR}-${MONTH}-${DAY}T${TIME}`, (iso) => iso),
  date: moment('a date', `${YEAR}-${MONTH}-${DAY}`, dateOf),
  time: moment('a time', TIME, (iso) => iso.slice(iso.indexOf('T') + 1)),
  gYearMonth: moment('a year and month', `${YEAR}-${MONTH}`, (iso) => dateOf(iso).slice(0, -3)),
  gYear: moment('a year', YEAR, (iso) => dateOf(iso).slice(0, -6)),
  gMonthDay: moment('a month and day', `--${MONTH}-${DAY}`, (iso) => `--${dateOf(iso).slice(-5)}`),
  gMonth: moment('a month', `--${MONTH}`, (iso) => `--${dateOf(iso).slice(-5, -3)}`),
  gDay: moment('a day of the month', `---${DAY}`, (iso) => `---${dateOf(iso).slice(-2)}`),
  duration,
};
