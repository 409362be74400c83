import type { Choices } from './choices';
import { digits, formattedText } from './formatted-text';
import { plausibleText } from './plausible-text';
import { subjectOf, WORDS } from './vocabulary';

type Writer = (choices: Choices) => string;

const base64 = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Well formed and far from expiry, for callers that look inside a token. Nobody has signed it. */
const jwt: Writer = (choices) =>
  [
    base64({ alg: 'HS256', typ: 'JWT' }),
    base64({ sub: digits(choices, 6), exp: 4_102_444_800 }),
    digits(choices, 40, 16),
  ].join('.');
const opaque: Writer = (choices) => digits(choices, 32, 16);
const card: Writer = () => '4111111111111111';
const code =
  (length: number): Writer =>
  (choices) =>
    String(choices.integer(10 ** (length - 1), 10 ** length - 1));

const BY_NAME: readonly (readonly [subject: RegExp, write: Writer])[] = [
  [/\b(jwt|bearer|(access|id) ?token)$/, jwt],
  [/\b(cvv|cvc|csc|security ?code) ?\d?$/, code(3)],
  [/\bpin( code)?$/, code(4)],
  [/\b(otp|totp)$/, code(6)],
  [/\b(pan|card ?(number|no)?)$/, card],
];

/** The usual forms of a secret, for a text around it whose pattern wants one of them. */
const FORMS: readonly Writer[] = [
  opaque,
  (choices) => formattedText('uuid', choices) ?? '',
  jwt,
  card,
  code(6),
];

export const STAND_IN_FORMS = FORMS.length + 1;

/**
 * Text for a secret with these names, the innermost first. It needs no escaping in a URL, a header, JSON or XML if it
 * is to stand `inside` other text. `form` 0 suits the names.
 */
export function secretText(
  names: readonly string[],
  choices: Choices,
  form: number,
  inside: boolean,
): string {
  const subjects = subjectOf(names, undefined);
  const write = FORMS[form - 1] ?? BY_NAME.find(([name]) => subjects.some((one) => name.test(one)))?.[1];
  if (write) return write(choices);
  const text = plausibleText(subjects, choices);
  return WORDS.includes(text) || (inside && /[^\w.-]/.test(text)) ? opaque(choices) : text;
}
