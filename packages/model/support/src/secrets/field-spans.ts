import { endOfBareValue, type Field } from './bare-value';
import { scriptFinder } from './script-finder';
import { isWhole, secrecyInLeaf, type Secrecy } from './secret-names';
import { endOf, matchAt, REDACTED, type Span } from './span';
import { isRemark, looksLikeValue, looksRandom, looksSecret } from './value-looks';

export type SecrecyOf = (name: string) => Secrecy | undefined;

// Separators are found first and names read backwards from them, so that a long word is not scanned again and again.
const SEPARATOR =
  /=>|[:=](?![=:]|\/\/)| (?<=(?:^|\s)--[\w-]{1,40} )(?=[^\s-])|,(?<=(?:^|[[(,\n])\s{0,9}b?['"][\w-]{1,40}['"],)/g;
const NAME = /(?<=((?:\p{L}{1,20} )?(?:[\p{L}\d_.[\]-]|%(?=5[BDbd])){1,100})(["'`]?)[ \t]{0,20})/uy;
const GAP = /\s*(?=["'`[{])|[ \t]*/y;
/** YAML and prompts may put a value on the next line, where it must not be one more field. */
const LINE_BREAK =
  /[ \t]*(?:[|>][+-]?)?\r?\n(?:[ \t]+(?=[^\s#<-](?:(?!:\s).){0,4000}(?<!:)$)|(?=\w*\d[^\s:=]*$))/my;

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|\x60[^\x60\n]*\x60`;
/** Node prints a long text as several, joined by `+`. One that was cut off runs to the end of its line. */
const QUOTED = new RegExp(String.raw`([bu]?)(?:((?:${STRING})(?:\s*\+\s*(?:${STRING}))*)|["'].*)`, 'y');
/** As in `{ prompt: "Password:", next: 1 }`. */
const CLOSING_QUOTE = /["'](?:,\s*(?:["'\n]|\w+:)|\s*[\]})]+(?:[\s,]|$)|$)/my;
const BRACKET = new RegExp(String.raw`${STRING}|[[\]{}()]`, 'g');
const OPENING = /(?:[A-Z]\w{0,40} ?)?[[{(]/y;
const OBJECT = /^(\w* ?\{|\[\s*\{|\w+[([]\w+=)/;

const BOOLEAN = /^(true|false)$/i;
/** What stands where a value would, in a log, an error or a pattern. */
const NO_VALUE =
  /^(null|nil|none|undefined|missing|required|expired|invalid|\*+|\.*|\?\w+|\$?\{[\w.]+\}|\[(Object|Array)\]|\{\}|\[\]|[a-z.]+\(\)?)$/i;
const ENTRY = /["']([^"'\n]*)["']|(?<=[[,]\s{0,40})[\w.~+/=-]+/g;

function endOfBrackets(text: string, from: number): number {
  let depth = 0;
  BRACKET.lastIndex = from;
  for (let token; (token = BRACKET.exec(text));) {
    if (token[0].length === 1) depth += '[{('.includes(token[0]) ? 1 : -1;
    if (depth === 0) return BRACKET.lastIndex;
  }
  return text.length;
}

function bracketedSpan(text: string, start: number, field: Field): Span | undefined {
  const ahead = text.slice(start, start + 1000);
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
    // A list may hold names and values in turn, as raw headers do, or only names.
    if (separator === ',' && !looksLikeValue(whole)) return undefined;
    return { start: start + prefix.length + 1, end, isCertain: isWhole(secrecy) };
  }
  if (separator === ',') return undefined;
  if (matchAt(text, OPENING, start)) return bracketedSpan(text, start, field);
  const end = endOfBareValue(text, start, field) ?? start;
  return { start, end, needsQuotes: isNameQuoted, isCertain: isWhole(secrecy) && separator === '=' };
}

/** The entries of a list such as `tokens` that look like secrets. */
function entrySpans(text: string, list: Span, name: string): Span[] {
  return [...text.slice(list.start, list.end).matchAll(ENTRY)].flatMap(({ 0: whole, 1: quoted, index }) => {
    const [start, entry] = [list.start + index + (quoted === undefined ? 0 : 1), quoted ?? whole];
    return looksSecret(entry, name) ? [{ start, end: start + entry.length }] : [];
  });
}

function isPlain(value: string, isBare: boolean, { secrecy, name }: Field): boolean {
  if (isBare && NO_VALUE.test(value)) return true;
  if (secrecy === 'named') return false;
  if (secrecy === 'maybe') return !looksSecret(value, name);
  const remarks = value.replace(/^\[\s*"|"\s*\]$/g, '').split(/", ?"/);
  return BOOLEAN.test(value) || remarks.every(isRemark);
}

/** In a script, what has no quotes is an expression, unless it lies in a text such as a URL. */
function isExpression(text: string, start: number, { lead }: Field): boolean {
  const [word = ''] = matchAt(text, /[\w+/=-]*/y, start) ?? [];
  return (
    !/["'`]/.test(text[start] ?? '') && !/[?&#]/.test(lead) && !/^\d{3,}$/.test(word) && !looksRandom(word)
  );
}

/**
 * The values that follow a secret's name in JSON, YAML, a form, a URL, a header, a connection string, a command line, or
 * an object as JavaScript, Python, Java, Ruby or Go prints it. It needs no well-formed text: garbage is recorded too.
 */
export function fieldSpans(text: string, secrecyOf: SecrecyOf, isProse: boolean): Span[] {
  const spans: Span[] = [];
  const isScript = scriptFinder(text);
  /** The last object that is not secret as a whole, such as `auth` or `tokens`. */
  let around: { readonly end: number; readonly secrecy: Secrecy } | undefined;
  SEPARATOR.lastIndex = 0;
  for (let found; (found = SEPARATOR.exec(text));) {
    const [, name = '', quote = ''] = matchAt(text, NAME, found.index) ?? [];
    if (name === '') continue;
    if (around && found.index >= around.end) around = undefined;
    const secrecy =
      secrecyOf(name.includes('%') ? name.replace(/%5[BD]/gi, '.') : name) ??
      (around && secrecyInLeaf(name)) ??
      (around?.secrecy === 'maybe' ? 'maybe' : undefined);
    if (secrecy === undefined) continue;
    const [separator] = found;
    const nameStart = text.lastIndexOf(name, found.index);
    const before = text.slice(Math.max(0, nameStart - 6), nameStart);
    // A prefix is no field, whether it is declared or in use.
    if (before === 'xmlns:' || (separator === ':' && /<\/?$/.test(before))) continue;
    const lead = /[,;] $/.test(before) ? ',' : before.slice(-1);
    const after = SEPARATOR.lastIndex;
    const start = (separator === ':' && endOf(text, LINE_BREAK, after)) || (endOf(text, GAP, after) ?? after);
    const field = { secrecy, name, isNameQuoted: quote !== '', separator, lead, isProse };
    if (!isProse && quote === '' && isScript(start) && isExpression(text, start, field)) continue;
    if (!isWhole(secrecy) && OBJECT.test(text.slice(start, start + 1000))) {
      around ??= { end: endOfBrackets(text, start), secrecy };
      continue;
    }
    const span = valueSpan(text, start, field);
    if (span === undefined) continue;
    SEPARATOR.lastIndex = Math.max(after, span.end);
    if (secrecy === 'maybe' && text[start] === '[')
      for (const entry of entrySpans(text, span, name)) spans.push(entry);
    else if (!isPlain(text.slice(span.start, span.end), span.start === start, field)) spans.push(span);
  }
  return spans;
}
