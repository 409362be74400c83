import type { Choices } from './choices';
import { FIRST_NAMES, WORDS } from './vocabulary';

type Writer = (choices: Choices, years: readonly [number, number]) => string;

export function digits(choices: Choices, count: number, radix = 10): string {
  return Array.from({ length: count }, () => choices.integer(0, radix - 1).toString(radix)).join('');
}

function twoDigits(choices: Choices, least: number, most: number): string {
  return String(choices.integer(least, most)).padStart(2, '0');
}

const year: Writer = (choices, [first, last]) => String(choices.integer(first, last));
const month: Writer = (choices) => twoDigits(choices, 1, 12);
const day: Writer = (choices) => twoDigits(choices, 1, 28);
const date: Writer = (...from) => `${year(...from)}-${month(...from)}-${day(...from)}`;
const time: Writer = (choices) => `${twoDigits(choices, 0, 23)}:${twoDigits(choices, 0, 59)}:00Z`;
const dateTime: Writer = (...from) => `${date(...from)}T${time(...from)}`;
const duration: Writer = (choices) => `P${choices.integer(1, 30)}D`;
const word: Writer = (choices) => choices.pick(WORDS);
const email: Writer = (choices) => `${choices.pick(FIRST_NAMES).toLowerCase()}@example.com`;
const host: Writer = (...from) => `${word(...from)}.example.com`;
const uri: Writer = (...from) => `https://example.com/${word(...from)}`;
const uuid: Writer = (choices) =>
  [8, 4, 3, 3, 12]
    .map((count, index) => (['', '', '4', '8'][index] ?? '') + digits(choices, count, 16))
    .join('-');

/** By XML Schema type or JSON Schema format. Hosts and addresses are those reserved for documentation. */
const WRITERS = new Map<string, Writer>(
  Object.entries({
    date,
    time,
    dateTime,
    dateTimeStamp: dateTime,
    'date-time': dateTime,
    'iso-date-time': dateTime,
    'iso-time': time,
    gYear: year,
    gYearMonth: (...from) => `${year(...from)}-${month(...from)}`,
    gMonth: (...from) => `--${month(...from)}`,
    gMonthDay: (...from) => `--${month(...from)}-${day(...from)}`,
    gDay: (...from) => `---${day(...from)}`,
    duration,
    dayTimeDuration: duration,
    yearMonthDuration: (choices) => `P${choices.integer(1, 11)}M`,
    language: (choices) => choices.pick(['en', 'en-GB', 'pt-BR', 'de', 'fr']),
    QName: word,
    NOTATION: word,
    ID: (choices) => `id${choices.integer(1, 99_999)}`,
    anyURI: uri,
    uri,
    url: uri,
    iri: uri,
    'uri-reference': uri,
    'iri-reference': uri,
    'uri-template': uri,
    email,
    'idn-email': email,
    hostname: host,
    'idn-hostname': host,
    ipv4: (choices) => `192.0.2.${choices.integer(1, 254)}`,
    ipv6: (choices) => `2001:db8::${choices.integer(1, 0xffff).toString(16)}`,
    uuid,
    byte: (...from) => Buffer.from(word(...from)).toString('base64'),
    regex: word,
    'json-pointer': (...from) => `/${word(...from)}`,
    'json-pointer-uri-fragment': (...from) => `#/${word(...from)}`,
    'relative-json-pointer': (...from) => `0/${word(...from)}`,
    int32: (choices) => String(choices.integer(1, 9999)),
    int64: (choices) => String(choices.integer(1, 9999)),
  } satisfies Record<string, Writer>),
);

/** Whether the format is one of XML's names, which have no spaces and little punctuation. */
export function isNameFormat(format: string | undefined): boolean {
  return /^(Name|NCName|NMTOKEN|ID|IDREF|ENTITY)$/.test(format ?? '');
}

/** Text in a format; undefined if the format leaves the text free. Later attempts range wider, to get inside bounds. */
export function formattedText(format: string | undefined, choices: Choices, attempt = 0): string | undefined {
  const years =
    attempt < 5 ? ([2020, 2026] as const) : attempt % 2 ? ([1990, 2050] as const) : ([1850, 2200] as const);
  const text = WRITERS.get(format ?? '')?.(choices, years);
  // XML Schema's times need no zone, and a pattern or a bound may forbid one.
  return attempt % 3 === 2 && (format === 'time' || format === 'dateTime') ? text?.replace(/Z$/, '') : text;
}

/** A date or a time with another zone and fraction of a second, since a pattern often fixes those. */
export function otherSpelling(text: string, format: string | undefined, choices: Choices): string {
  const hasTime = /^(dateTime|dateTimeStamp|date-time|time)$/.test(format ?? '');
  if (!hasTime && !/^(date$|g[YMD])/.test(format ?? '')) return text;
  const places = hasTime ? choices.pick([0, 0, 3, 3, 1, 2, 6, 7, 9]) : 0;
  const fraction = places === 0 ? '' : `.${digits(choices, places)}`;
  return text.replace(/Z$/, '') + fraction + choices.pick(['', 'Z', '+00:00', '+01:00', '-03:00']);
}

/** Whether a format rules out some texts. One that is unknown, or only tidies white space, does not. */
export function isRestrictingFormat(format: string | undefined): format is string {
  return isNameFormat(format) || WRITERS.has(format ?? '');
}
