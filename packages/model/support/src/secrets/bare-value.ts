import type { Secrecy } from './secret-names';
import { endOf, matchAt } from './span';

const IN_QUERY = /(?:(?!;\s*(?:[\w ]{1,30}=|$|")|\\[nr"]|'(?:[,\s]|$))[^\s&"<])*/y;
const IN_OWN_LINE = /.*?(?=(?:[&, ] ?|;[\w ]{0,30})[\w.%[\]-]{1,60}=|;?$)/my;
const IN_LIST = /[^\r\n"<]{1,200}?(?=[,;] ?[\w .-]{1,40}=|;(?:\s|["'<]|$)|[)\]}]+(?:[\s,"]|$))/y;
const IN_JSON = /[^\s,\]}]*/y;
const WORD = /(?:(?!\\[nr"]|[,;.)\]}']+(?:[\s"]|$))[^\s"<])*/y;
const LINE = /(?:(?!\\[nr"])[^\r\n])*/y;
const SCHEME = /(?:basic|bearer|digest|negotiate|ntlm|token|apikey) +(?=\S)/iy;
const DIGEST = /(?:digest|oauth|aws4[\w-]*) \w+=/iy;
const SENTENCE =
  /(?:must|should|is|was|has|does|can|cannot|may|needs|not?|too|the|an?|expected|missing|required|invalid|wrong)\b/iy;
const PAIRS = /[\w.-]+=(?:; |[^\s"'<\\])*/y;

/** A name in a text, up to where its value begins. */
export interface Field {
  readonly secrecy: Secrecy;
  readonly name: string;
  readonly isNameQuoted: boolean;
  readonly separator: string;
  /** The character before the name. */
  readonly lead: string;
  /** Whether the text is a log or an error, where it is better to hide a word too many. */
  readonly isProse: boolean;
}

/** After a colon, a word may be the secret, or the start of a sentence about it. */
function endAfterColon(text: string, start: number, field: Field): number | undefined {
  const { name, lead, secrecy, isProse } = field;
  const isTight = text[start - 1] === ':';
  const joint = name.includes(' ') ? ' ' : lead;
  // The end of a file's path, a step of a URN, a host and its port, or a topic.
  if (joint === '/' || (isTight && (joint === ':' || (secrecy === 'leaf' && /auth$/i.test(name)))))
    return undefined;
  const startsLine = joint === '' || joint === '\n';
  const end = endOf(text, WORD, endOf(text, SCHEME, start) ?? start) ?? start;
  if (/(authorization|cookie)$/i.test(name)) {
    if (startsLine || matchAt(text, DIGEST, start)) return endOf(text, LINE, start);
    if (matchAt(text, PAIRS, start)) return PAIRS.lastIndex;
  }
  if (startsLine && !isTight) return matchAt(text, SENTENCE, start) ? undefined : endOf(text, LINE, start);
  const isWord = /^\p{Lu}?\p{Ll}+$/u.test(text.slice(start, end));
  if (!isWord || (isTight && (isProse || /[,[{]/.test(lead)))) return end;
  const goesOn = /^,? [^\s:=]+(\s|$)/.test(text.slice(end, end + 60));
  return isProse && !goesOn ? end : undefined;
}

/** Where a value without quotes ends, going by the notation that it seems to be in. Undefined if it is no value. */
export function endOfBareValue(text: string, start: number, field: Field): number | undefined {
  const { separator, lead, name, isNameQuoted } = field;
  if (isNameQuoted) return endOf(text, IN_JSON, start);
  if (separator === ':') return endAfterColon(text, start, field);
  if (separator !== '=') return endOf(text, WORD, start);
  if (/[?&#]/.test(lead)) return endOf(text, IN_QUERY, start);
  if (/^\n?$/.test(lead) && !name.includes(' ')) return endOf(text, IN_OWN_LINE, start);
  if (text[start - 1] !== '=' && /^[\w.-]+=[^=]/.test(text.slice(start, start + 40))) return undefined;
  const value = endOf(text, SCHEME, start) ?? start;
  return (/[,;([{]/.test(lead) ? endOf(text, IN_LIST, value) : undefined) ?? endOf(text, WORD, value);
}
