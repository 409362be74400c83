import type { SecrecyOf } from './field-spans';
import { isWhole } from './secret-names';
import { matchAt, matchSpans, type Span } from './span';
import { looksSecret } from './value-looks';

const START_TAG = /<([\p{L}_][\p{L}\p{N}_.:-]*)(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?(?<!\/)>/gu;
const CONTENT = /<!\[CDATA\[.*?(?:\]\]>|$)|<[^<>]*>|[^<]+/gs;
const ATTRIBUTE = /\s(?!xmlns|xsi:)[\w.:-]+\s*=\s*(["'])(?<secret>[^<]*?)\1/dg;
const CHILD = /\s*<[^!/]/y;
const CUT_OFF = /[^\s"'.,)\]][^<\n]*/y;
const LABELLED =
  /\b(?:name|key)["']?[:=] ?["']([\w.-]{1,80})["'](?:,? ?["']?(?:value|content)["']?[:=] ?["']|>)(?<secret>[^"'<\n]+)/dgi;
const LABELLED_AFTER =
  /\b(?:value|content)=(?=["'][^"'<\n]+["'] name=["']([\w.-]{1,80})["'])["'](?<secret>[^"']+)/dgi;
const MULTIPART_FIELD =
  /; ?name="([^"\r\n]+)"[^\r\n]{0,500}\r\n(?:[^\r\n]+\r\n){0,10}\r\n(?<secret>.*?)(?=\r\n--|$)/dgs;

function endOfElement(text: string, from: number, name: string): number | undefined {
  const tags = new RegExp(
    `<!\\[CDATA\\[.*?(?:\\]\\]>|$)|<(/?)${name.replaceAll('.', '\\.')}(?:\\s[^<>]*)?(?<!/)>`,
    'gs',
  );
  tags.lastIndex = from;
  let depth = 1;
  for (const { 1: slash, index } of text.matchAll(tags)) {
    if (slash !== undefined) depth += slash === '' ? 1 : -1;
    if (depth === 0) return index;
  }
  return undefined;
}

/** An element that never closes was cut off, or is a placeholder, as in `Bearer <token>`. */
function endOfUnclosed(text: string, from: number, tagStart: number): number {
  const isAloneOnLine =
    /^\r?\n/.test(text.slice(from, from + 2)) &&
    /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, tagStart - 80), tagStart));
  if (isAloneOnLine || text[from] === '<' || matchAt(text, CHILD, from)) return text.length;
  return matchAt(text, CUT_OFF, from) ? CUT_OFF.lastIndex : from;
}

/** The texts and the attributes' values. The child elements stay, to show the shape. */
function contentSpans(content: string, offset: number): Span[] {
  return [...content.matchAll(CONTENT)].flatMap(({ 0: piece, index }) => {
    const isTag = piece.startsWith('<') && !piece.startsWith('<![');
    const inner = isTag
      ? matchSpans(piece, ATTRIBUTE)
      : [{ start: piece.length - piece.trimStart().length, end: piece.trimEnd().length }];
    return inner
      .filter(({ start, end }) => start < end)
      .map(({ start, end }) => ({ start: offset + index + start, end: offset + index + end }));
  });
}

/** The content of XML elements that have a secret's name. */
export function elementSpans(text: string, secrecyOf: SecrecyOf): Span[] {
  if (!text.includes('<')) return [];
  const spans: Span[] = [];
  const unclosed = new Set<string>();
  START_TAG.lastIndex = 0;
  for (let tag; (tag = START_TAG.exec(text));) {
    const [name = '', from] = [tag[1], START_TAG.lastIndex];
    const secrecy = secrecyOf(name.slice(name.indexOf(':') + 1));
    if (secrecy === undefined || (!isWhole(secrecy) && matchAt(text, CHILD, from))) continue;
    const close = unclosed.has(name) ? undefined : endOfElement(text, from, name);
    if (close === undefined) unclosed.add(name);
    const content = text.slice(from, close ?? endOfUnclosed(text, from, tag.index));
    START_TAG.lastIndex = from + content.length;
    if (secrecy !== 'named' && /^(true|false)$/.test(content)) continue;
    for (const span of contentSpans(content, from))
      if (secrecy !== 'maybe' || looksSecret(text.slice(span.start, span.end), name)) spans.push(span);
  }
  return spans;
}

/** Values whose name is itself a value, as in `name="password" value="…"` and in a multipart form. */
export function labelledSpans(text: string, secrecyOf: SecrecyOf): Span[] {
  if (!/["']/.test(text)) return [];
  return [LABELLED, LABELLED_AFTER, MULTIPART_FIELD].flatMap((form) =>
    matchSpans(text, form, (value, [, name = '']) => {
      const secrecy = secrecyOf(name);
      if (secrecy === 'maybe') return looksSecret(value, name);
      return secrecy !== undefined && !/^(true|false|\s*)$/.test(value);
    }),
  );
}
