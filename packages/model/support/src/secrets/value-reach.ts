import { REDACTED } from './span';

/**
 * Where a secret's value is hidden when it recurs without its name. `anywhere`: even inside a longer word.
 * `word`: where it stands alone. `prose`: where it stands alone in a log or an error.
 */
export type Reach = 'anywhere' | 'word' | 'prose';

export const SHORTEST_VALUE = 5;

/** Defaults and placeholders. They guard nothing, and much else is called so. */
const COMMON =
  /^(password|passwd|secret|token|admin|guest|default|example|testing|postgres|mysql|redis|rabbitmq|localhost|bearer|basic|false|undefined|unknown|required|optional|enabled|disabled|development|production|string|redacted)$/i;
const PLAIN_NUMBER = /^(\d0+|(\d)\2+|0?12345(6(7(8(90?)?)?)?)?)$/;
const WORD = /^(\p{Lu}?\p{Ll}+|\p{Lu}+)$/u;
const PHRASE = /^\p{L}[\p{Ll}']*( ([\p{Ll}']+|\d+)[,.]?)+$/u;
const DATE_OR_ADDRESS = /^\d{4}-\d\d(-\d\d|$)|^https?:\/\/[^?#@]*$|^[\p{L} _-]{0,15}$/u;

/** @param isCertain False for what merely lies in a secret object, or under a name that has other meanings. */
export function reachOf(value: string, isCertain: boolean): Reach | undefined {
  const { length } = value;
  if (length < SHORTEST_VALUE || COMMON.test(value) || value.includes(REDACTED)) return undefined;
  if (!/[\p{L}\d]/u.test(value)) return isCertain && new Set(value).size > 3 ? 'word' : undefined;
  if (/^[\d.-]+$/.test(value) && !DATE_OR_ADDRESS.test(value)) {
    if (PLAIN_NUMBER.test(value)) return undefined;
    return length > SHORTEST_VALUE ? 'word' : 'prose';
  }
  if (!isCertain && DATE_OR_ADDRESS.test(value) && !/\p{Ll}\p{Lu}/u.test(value)) return 'prose';
  if (!isCertain && PHRASE.test(value)) return 'prose';
  if (WORD.test(value) && length < 16) return length < 8 ? 'prose' : 'word';
  return length < 8 ? 'word' : 'anywhere';
}
