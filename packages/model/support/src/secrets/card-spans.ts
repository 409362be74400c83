import { wordsOf } from './secret-names';
import { matchAt, matchSpans, type Span } from './span';

const DIGITS =
  /(?<![a-zA-Z\d]|\d\.|[\da-f]{4}-)[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?!\w|[.-]\d)/g;
/** Only the usual lengths: 13 digits are far more often a time or a bar code, and 19 an id. */
const ISSUED = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;
const NAME_BEFORE = /(?<=([\w-]{1,40})["']?(?: ?[:=] ?|[>_/])["']?)/y;
const CARD = /(^| )((credit|debit|master)?cards?|pans?|ccn?|visa|amex)( (numbers?|num|no|value))?$/;
const JSON_TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"?(\s*:)?|[[\]{}]|(?<=[:[,]\s{0,80})\d{13,}(?=\s*[,\]}])/g;

/** Where a text stands. */
export interface Setting {
  /** The name of the field that it fills, after that of the field above. */
  readonly field?: string | undefined;
  /** Whether it is the digits of a number. */
  readonly isNumber?: boolean | undefined;
  /** Whether it is a log or an error, rather than data that rules and replay will read. */
  readonly isProse?: boolean | undefined;
}

function passesLuhn(digits: string): boolean {
  const doubled = (digit: number): number => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  const terms = [...digits].reverse().map((digit, place) => (place % 2 ? doubled(+digit) : +digit));
  return terms.reduce((sum, term) => sum + term) % 10 === 0;
}

function namesAnId(field: string): boolean {
  const name = field.slice(field.lastIndexOf(' ') + 1);
  return /(^id|[_-]id|Id|ID)s?$/.test(name) && !/card|pan|account|payment/i.test(name);
}

/** The fields of the long JSON numbers in a text, by where each number starts. */
function jsonNumbers(text: string): Map<number, string> {
  const fields = new Map<number, string>();
  const above: string[] = [];
  let field = '';
  for (const { 0: token, 1: name, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    if (colon !== undefined) field = `${above.at(-1)?.split(' ').at(-1) ?? ''} ${name?.slice(-40)}`;
    else if (token === '{' || token === '[') above.push(field);
    else if (token === '}' || token === ']') field = above.pop() ?? '';
    else if (name === undefined && above.length > 0) fields.set(index, field);
  }
  return fields;
}

/** One number in ten passes the check digit by chance, so an id, a JSON number or an odd length needs a card's name. */
export function cardSpans(text: string, { field = '', isNumber = false, isProse }: Setting): Span[] {
  let numbers: Map<number, string> | undefined;
  return matchSpans(text, DIGITS, (written, { index }) => {
    const digits = written.replace(/\D/g, '');
    if (!passesLuhn(digits)) return false;
    const ofNumber = (numbers ??= jsonNumbers(text)).get(index);
    const name = written === text ? field : (ofNumber ?? matchAt(text, NAME_BEFORE, index)?.[1] ?? '');
    if (CARD.test(wordsOf(name).join(' '))) return true;
    if (isNumber || (ofNumber !== undefined && !isProse) || text[index - 1] === '_') return false;
    return ISSUED.test(digits) && !(digits === written && namesAnId(name));
  });
}
