import { cardSpans, type Setting } from './card-spans';
import type { SecrecyOf } from './field-spans';
import { matchSpans, type Span } from './span';
import { looksRandom } from './value-looks';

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

/** A cursor is often base64 of JSON too, but has neither three parts nor an algorithm. */
function isJwt(token: string): boolean {
  const [header = '', ...rest] = token.split('.');
  return rest.length > 1 || Buffer.from(header, 'base64url').includes('"alg"');
}

/** The password in the value that follows `Basic`. */
export function basicPassword(encoded: string): string | undefined {
  return /^[^:\p{C}\uFFFD]*:([^\p{C}\uFFFD]*)$/u.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}

/** What is a secret under any name: a card number, a JWT, a private key, credentials in a URL or after their scheme. */
export function formSpans(text: string, setting: Setting): Span[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  return [
    ...cardSpans(text, setting),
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

const PATH_STEP = /\/([\w-]{3,40})(?=\/(?<secret>[\w~=-]{12,}(?:\.[\w~=-]{6,})*))/dg;
const ONE_TIME_LINK = /passw(or)?d|^reset$|magic.?link|verify.?email/i;
const QUERY_VALUE = /[?&#](?:code|key)=(?<secret>[\w.~%/+=-]{12,})/dg;

/** What looks random in a URL: after `/tokens/` or `/password-reset/`, and as OAuth's `code` or an API's `key`. */
export function linkSpans(text: string, secrecyOf: SecrecyOf): Span[] {
  if (!/[/=]/.test(text)) return [];
  return matchSpans(
    text,
    PATH_STEP,
    (step, [, before = '']) => (ONE_TIME_LINK.test(before) || !!secrecyOf(before)) && looksRandom(step),
  ).concat(matchSpans(text, QUERY_VALUE, looksRandom));
}

const SUBPROTOCOL = /(?<secret>[^\s,]+)/dg;

/** A browser cannot give a WebSocket a header, so it offers its token as a subprotocol. */
export function subprotocolSpans(text: string): Span[] {
  return matchSpans(text, SUBPROTOCOL, looksRandom);
}

const MENTION =
  /\b(?<!(?:page|next|unexpected) )(?:password|token|secret|api key)(?: is| was)? ["']?(?<secret>[\w!#$%&*+/=@^~-]{6,})/dgi;
const CURL_USER = / (?:-u|--user) ["']?[^\s:]{1,100}:(?<secret>[^\s"']+)/dg;

/** What a log says in a sentence, as in `the token is k7Qx92`, or in a command for curl. */
export function mentionSpans(text: string): Span[] {
  const isRandom = (word: string): boolean => /\d/.test(word) && /[a-z]/i.test(word);
  return matchSpans(text, MENTION, isRandom).concat(matchSpans(text, CURL_USER));
}
