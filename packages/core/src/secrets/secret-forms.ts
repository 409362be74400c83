import { matchAt, matchSpans, type Span } from './span';

const DIGITS =
  /(?<!\w|\d\.|[\da-f]{4}-)[2-6]\d{3}(?:\d{10,12}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})(?!\w|[.-]\d)/g;
/** Only the usual lengths: 13 digits are far more often a time or a bar code, and 19 an id. */
const ISSUED = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;
const ID_BEFORE = /(?<=([\w-]{1,40})["']?(?: ?[:=] ?|>)["']?)/y;

const JWT = /(?<![\w-])eyJ[\w-]{4,}(?:\.[\w-]+){1,4}/g;
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z\d ]{1,50}-----|$)/gs;
const VENDOR_KEY =
  /\b(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|AIza)[\w-]{16,}/g;
const BEARER = /\bbearer +(?<secret>[\w.~+/-]*[\w~+/-]=*)(?![\w="])/dgi;
const BASIC = /\bbasic +(?<secret>[a-z\d+/]{4,}=*)/dgi;
const URL_PASSWORD = /:\/\/[^\s/:@["<]*:(?!\d+[/?#,])(?<secret>[^\s"<]{1,300}?)@(?![^\s/"<,]{0,300}@)/dg;
const URL_TOKEN = /:\/\/(?<secret>[\w-]{20,})@/dg;
const DRIVER_PASSWORD =
  /(?:\b(?:thin|oci):\w+\/|\w:(?=[^\s@:"]{1,200}@(?:tcp|unix)\())(?<secret>[^\s@"]{1,200})@/dg;

/** Spares most texts all the searches above. */
const MAY_HOLD_ONE = /\d{4}[ -]?\d{4}|eyJ|-----|[@_]|glpat-|xox|hvs\.|AIza|bearer |basic /i;

function passesLuhn(digits: string): boolean {
  const doubled = (digit: number): number => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  const terms = [...digits].reverse().map((digit, place) => (place % 2 ? doubled(+digit) : +digit));
  return terms.reduce((sum, term) => sum + term) % 10 === 0;
}

/** One id in ten of the right length passes the check digit by chance. */
function namesAnId(name: string): boolean {
  return /(^id|[_-]id|Id|ID)s?$/.test(name) && !/card|pan|account|payment/i.test(name);
}

function cardSpans(text: string, field: string): Span[] {
  return matchSpans(text, DIGITS, (written, { index }) => {
    const digits = written.replace(/\D/g, '');
    const name = written === text ? field : (matchAt(text, ID_BEFORE, index)?.[1] ?? '');
    return ISSUED.test(digits) && passesLuhn(digits) && !(digits === written && namesAnId(name));
  });
}

/** A cursor is often base64 of JSON too, but has neither three parts nor an algorithm. */
function isJwt(token: string): boolean {
  const [header = '', ...rest] = token.split('.');
  return rest.length > 1 || Buffer.from(header, 'base64url').includes('"alg"');
}

/** The password in the value that follows `Basic`. */
export function basicPassword(encoded: string): string | undefined {
  return /^[^:\p{C}\uFFFD]*:([^\p{C}\uFFFD]*)$/u.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}

/**
 * What is a secret under any name: a card number, a JWT, a private key, credentials in a URL or after their scheme.
 * @param field The name of the field that the text fills.
 */
export function formSpans(text: string, field = ''): Span[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  return [
    ...cardSpans(text, field),
    ...matchSpans(text, JWT, isJwt),
    ...matchSpans(text, PRIVATE_KEY),
    ...matchSpans(text, VENDOR_KEY),
    ...matchSpans(text, BEARER, (token) => token.length > 5 && /\d|[a-z][A-Z]|.{20}/.test(token)),
    ...matchSpans(
      text,
      BASIC,
      (encoded) => encoded.length % 4 === 0 && encoded.length > 4 && basicPassword(encoded) !== undefined,
    ),
    ...(text.includes('@')
      ? [URL_PASSWORD, URL_TOKEN, DRIVER_PASSWORD].flatMap((form) => matchSpans(text, form))
      : []),
  ];
}

const MENTION =
  /\b(?<!(?:page|next|unexpected) )(?:password|token|secret|api key)(?: is| was)? ["']?(?<secret>[\w!#$%&*+/=@^~-]{6,})/dgi;
const CURL_USER = / (?:-u|--user) ["']?[^\s:]{1,100}:(?<secret>[^\s"']+)/dg;

/** What a log says in a sentence, as in `the token is k7Qx92`, or in a command for curl. */
export function mentionSpans(text: string): Span[] {
  const isRandom = (word: string): boolean => /\d/.test(word) && /[a-z]/i.test(word);
  return matchSpans(text, MENTION, isRandom).concat(matchSpans(text, CURL_USER));
}
