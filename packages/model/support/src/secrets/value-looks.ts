import { isDescriptive } from './secret-names';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Words, a number, a date, a link, or an address on a blockchain. */
const ORDINARY =
  /^(\p{Lu}?\p{Ll}{1,15}|\p{Lu}{1,15}|[\d.,e+-]+|0x[\da-fA-F]{40})$|^\d{4}-\d\d-\d\d|^https?:| /u;
const REMARK =
  /^((the|this|an?|your|new|password|token|field|value) )*((can't|cannot|(must|may|should) not) be (blank|empty|null)|is (required|invalid|incorrect|missing|too (short|long|weak|common))|must (be at (least|most)|contain|have at least) |does(n't| not) match)[a-z\d ,.()]{0,100}$/i;

/** Whether a machine seems to have drawn it, unlike `SUMMER2024SALE` or `order-2024-0001`. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || ORDINARY.test(value)) return UUID.test(value);
  const isMixed = (run: string): boolean =>
    /\d[a-z]+\d/i.test(run) || (/[a-z][A-Z]|[A-Z]{2}[a-z]/.test(run) && (/\d/.test(run) || run.length >= 20));
  return UUID.test(value) || (value.slice(0, 200).match(/[a-z\d]{8,}/gi) ?? []).some(isMixed);
}

/** For a field whose name leaves it open: `tokens` may be a count, the words of a text, or credentials. */
export function looksSecret(value: string, name: string): boolean {
  if (/^\d{3,}$/.test(value)) return value.length > 3 && /(pin|otp)s$/i.test(name);
  return value.length >= 6 && !ORDINARY.test(value) && !isDescriptive(name);
}

/** What a validator says about a field, under that field's name. */
export function isRemark(value: string): boolean {
  return REMARK.test(value);
}

/** In a list of names and values in turn, as raw headers are, this tells a value from one more name. */
export function looksLikeValue(text: string): boolean {
  return /[\d=]|\b(basic|bearer|token) \S/i.test(text);
}
