import type { Secrecy } from './secret-names';
import { matchAt, REDACTED, type Span } from './span';

export type SecrecyOf = (name: string) => Secrecy | undefined;

// Separators are found first and names read backwards from them, so that a long word is not scanned again and again.
const SEPARATOR =
  /=>|[:=](?![=:]|\/\/)| (?<=(?:^|\s)--[\w-]{1,40} )(?=[^\s-])|,(?<=[[(]b?['"][\w-]{1,40}['"],)/g;
const NAME = /(?<=((?:\p{L}{1,20} )?(?:[\p{L}\d_.[\]-]|%(?=5[BDbd])){1,100})(["'`]?)[ \t]{0,20})/uy;
const GAP = /\s*(?=["'`[{])|[ \t]*/y;

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|\x60[^\x60\n]*\x60`;
/** Node prints a long text as several, joined by `+`. One that was cut off runs to the end of its line. */
const QUOTED = new RegExp(String.raw`([bu]?)(?:((?:${STRING})(?:\s*\+\s*(?:${STRING}))*)|["'].*)`, 'y');
/** As in `{ prompt: "Password:", next: 1 }`. */
const CLOSING_QUOTE = /["'](?:,\s*(?:["'\n]|\w+:)|\s*[\]})]+(?:[\s,]|$)|$)/my;
const BRACKET = new RegExp(String.raw`${STRING}|[[\]{}()]`, 'g');
const OPENING = /(?:[A-Z]\w{0,40} ?)?[[{(]/y;
const OBJECT = /^(\w* ?\{|\[\s*\{|\w+[([]\w+=)/;

const IN_QUERY = /(?:(?!;\s*(?:[\w ]{1,30}=|$|")|\\[nr"])[^\s&"<])*/y;
const IN_LIST = /[^\r\n"<]{1,200}?(?=[,;] ?[\w .-]{1,40}=|;(?:\s|["'<]|$)|[)\]}]+(?:[\s,"]|$))/y;
const IN_JSON = /[^\s,\]}]*/y;
const WORD = /(?:(?!\\[nr"]|[,;.)\]}']+(?:[\s"]|$))[^\s"<])*/y;
const LINE = /(?:(?!\\[nr"])[^\r\n])*/y;
const SCHEME = /(?:basic|bearer|digest|negotiate|ntlm|token|apikey) +(?=\S)/iy;
const PAIRS = /[\w.-]+=(?:; |[^\s"'<\\])*/y;

const BOOLEAN = /^(true|false)$/i;
/** What stands where a value would, in a log, an error or a pattern. */
const NO_VALUE =
  /^(null|nil|none|undefined|missing|required|expired|invalid|\*+|\.*|\?\w+|\$?\{[\w.]+\}|\[(Object|Array)\]|\{\}|\[\])$/i;

interface Field {
  readonly secrecy: Secrecy;
  readonly name: string;
  readonly isNameQuoted: boolean;
  readonly separator: string;
  /** The character before the name. */
  readonly lead: string;
  /** Whether the text is a log or an error, where it is better to hide a word too many. */
  readonly isProse: boolean;
}

function endOfBrackets(text: string, from: number): number {
  let depth = 0;
  BRACKET.lastIndex = from;
  for (let token; (token = BRACKET.exec(text));) {
    if (token[0].length === 1) depth += '[{('.includes(token[0]) ? 1 : -1;
    if (depth === 0) return BRACKET.lastIndex;
  }
  return text.length;
}

function endOf(text: string, pattern: RegExp, start: number): number | undefined {
  return matchAt(text, pattern, start) ? pattern.lastIndex : undefined;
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
    if (startsLine) return endOf(text, LINE, start);
    if (matchAt(text, PAIRS, start)) return PAIRS.lastIndex;
  }
  const isWord = /^\p{Lu}?\p{Ll}+$/u.test(text.slice(start, end));
  if (!isWord || (isTight && (isProse || /[,[{]/.test(lead)))) return end;
  const goesOn = /^,? [^\s:=]+(\s|$)/.test(text.slice(end, end + 60));
  return !goesOn && (isProse || (startsLine && !isTight)) ? end : undefined;
}

function endOfBareValue(text: string, start: number, field: Field): number | undefined {
  const { separator, lead, name, isNameQuoted } = field;
  if (isNameQuoted) return endOf(text, IN_JSON, start);
  if (separator === ':') return endAfterColon(text, start, field);
  if (separator !== '=') return endOf(text, WORD, start);
  if (/[?&#]/.test(lead) || (lead === '' && !name.includes(' '))) return endOf(text, IN_QUERY, start);
  if (text[start - 1] !== '=' && /^[\w.-]+=[^=]/.test(text.slice(start, start + 40))) return undefined;
  const value = endOf(text, SCHEME, start) ?? start;
  return (/[,;([{]/.test(lead) ? endOf(text, IN_LIST, value) : undefined) ?? endOf(text, WORD, value);
}

function bracketedSpan(text: string, start: number, field: Field): Span | undefined {
  const ahead = text.slice(start, start + 1000);
  if (field.secrecy === 'leaf' && OBJECT.test(ahead)) return undefined;
  if (field.separator !== '=' || /^[[{]["']/.test(ahead))
    return { start, end: endOfBrackets(text, start), needsQuotes: true };
  // A password may have a bracket in it, which then never closes.
  const [line = ''] = ahead.split('\n', 1);
  const length = endOfBrackets(`${line}\n`, 0);
  const bare = endOfBareValue(text, start, field) ?? start;
  return { start, end: length > line.length ? bare : Math.max(bare, start + length) };
}

function valueSpan(text: string, start: number, field: Field): Span | undefined {
  const { secrecy, separator, isNameQuoted } = field;
  if (text.startsWith(REDACTED, start) || (!isNameQuoted && matchAt(text, CLOSING_QUOTE, start)))
    return undefined;
  const quoted = matchAt(text, QUOTED, start);
  if (quoted) {
    const [whole, prefix = '', closed] = quoted;
    const end = start + whole.length - (closed ? 1 : 0);
    return { start: start + prefix.length + 1, end, isCertain: secrecy !== 'leaf' };
  }
  if (separator === ',') return undefined;
  if (matchAt(text, OPENING, start)) return bracketedSpan(text, start, field);
  const end = endOfBareValue(text, start, field) ?? start;
  return { start, end, needsQuotes: isNameQuoted, isCertain: secrecy !== 'leaf' && separator === '=' };
}

/**
 * The values that follow a secret's name in JSON, YAML, a form, a URL, a header, a connection string, a command line, or
 * an object as JavaScript, Python, Java, Ruby or Go prints it. It needs no well-formed text: garbage is recorded too.
 */
export function fieldSpans(text: string, secrecyOf: SecrecyOf, isProse: boolean): Span[] {
  const spans: Span[] = [];
  SEPARATOR.lastIndex = 0;
  for (let found; (found = SEPARATOR.exec(text));) {
    const [, name = '', quote = ''] = matchAt(text, NAME, found.index) ?? [];
    const secrecy =
      name === '' ? undefined : secrecyOf(name.includes('%') ? name.replace(/%5[BD]/gi, '.') : name);
    if (secrecy === undefined) continue;
    const [separator] = found;
    const nameStart = text.lastIndexOf(name, found.index);
    const before = text.slice(Math.max(0, nameStart - 6), nameStart);
    // A prefix is no field, whether it is declared or in use.
    if (before === 'xmlns:' || (separator === ':' && /<\/?$/.test(before))) continue;
    const lead = /[,;] $/.test(before) ? ',' : before.slice(-1);
    const start = endOf(text, GAP, SEPARATOR.lastIndex) ?? SEPARATOR.lastIndex;
    const span = valueSpan(text, start, {
      secrecy,
      name,
      isNameQuoted: quote !== '',
      separator,
      lead,
      isProse,
    });
    if (span === undefined) continue;
    SEPARATOR.lastIndex = Math.max(SEPARATOR.lastIndex, span.end);
    const value = text.slice(span.start, span.end);
    const isPlain =
      (secrecy !== 'named' && BOOLEAN.test(value)) || (span.start === start && NO_VALUE.test(value));
    if (!isPlain) spans.push(span);
  }
  return spans;
}
