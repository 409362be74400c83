import { escapeText } from '../xml/write-xml';

export const REDACTED = '[redacted]';

type IsSecret = (name: string) => boolean;

const XML_START_TAG = /<([\p{L}_][\p{L}\p{N}_.:-]*)(?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?(?<!\/)>/gu;
const XML_ATTRIBUTE = /(\s([\w.:-]+)\s*=\s*)("[^<"]*"|'[^<']*')/g;
const JSON_KEY = /"([^"\\]{1,200})"\s*:\s*/g;
const LITERAL_KEY = /[{,] (\w+): /g;
const SINGLE_QUOTED = /^'(?:[^'\\]|\\.)*'/;
const JSON_TOKEN = /"(?:[^"\\]+|\\.)*(?:"|$)|[[\]{}]|[^\s"[\]{},]+/gs;
const FORM_FIELD = /((?:^|[?&;])([\w.%[\]-]+)=)[^&\s"<]*/g;
const MULTIPART_FIELD = /(; ?name="([^"]+)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n).*?(?=\r\n--|$)/gs;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g;
const ESCAPED_XML_FIELD = /(&lt;([\w.:-]+)(?:&gt;|>))(?:(?!&lt;)[^<])*/g;
const ESCAPED_JSON_FIELD = /(\\"([\w.-]+)\\"\s*:\s*\\")(?:[^"\\]|\\\\\\"|\\[^"])*/g;
const HEADER_LINE = /^(([\w-]+):[ \t]*)[^\r\n]+/gm;

/** Replaces what follows each match of `start` that names a secret, up to where `endOf` says it ends. */
function redactSpans(
  text: string,
  start: RegExp,
  isSecret: IsSecret,
  endOf: (from: number, name: string) => number,
  cover: (span: string) => string,
): string {
  let result = '';
  let done = 0;
  for (const { 0: whole, 1: name = '', index } of text.matchAll(start)) {
    if (index < done || !isSecret(name)) continue;
    const from = index + whole.length;
    const to = endOf(from, name);
    result += text.slice(done, from) + cover(text.slice(from, to));
    done = to;
  }
  return result + text.slice(done);
}

function endOfElement(text: string, from: number, name: string): number {
  const tags = new RegExp(
    `<!\\[CDATA\\[.*?\\]\\]>|<(/?)${name.replaceAll('.', '\\.')}(?:\\s[^<>]*)?(?<!/)>`,
    'gs',
  );
  tags.lastIndex = from;
  let depth = 1;
  for (const { 1: slash, index } of text.matchAll(tags)) {
    if (slash !== undefined) depth += slash === '' ? 1 : -1;
    if (depth === 0) return index;
  }
  return text.length;
}

/** Keeps the child elements, so that a stored item still has its shape. */
function coverXml(content: string): string {
  return content
    .replace(/<!\[CDATA\[.*?(\]\]>|$)/gs, 'x')
    .replace(/(^|>)([^<]+)/g, (whole, before: string, text: string) =>
      text.trim() ? before + REDACTED : whole,
    )
    .replace(XML_ATTRIBUTE, (whole, lead: string, name: string) =>
      /^(xmlns|xsi:)/.test(name) ? whole : `${lead}"${REDACTED}"`,
    );
}

function endOfJsonValue(text: string, from: number): number {
  const tokens = new RegExp(JSON_TOKEN);
  tokens.lastIndex = from;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (depth <= 0) return index + token.length;
  }
  return text.length;
}

/** Hides the fields of an object that an error quotes as it would be written in a test. */
export function redactLiterals(text: string, isSecret: IsSecret): string {
  const endOf = (from: number): number => {
    const quoted = SINGLE_QUOTED.exec(text.slice(from));
    return quoted ? from + quoted[0].length : endOfJsonValue(text, from);
  };
  return redactSpans(text, LITERAL_KEY, isSecret, endOf, () => `"${REDACTED}"`);
}

/** Hides the fields of XML, JSON, forms, headers and URLs by name. It needs no well-formed text: garbage is recorded too. */
export function redactText(text: string, isSecret: IsSecret, knownSecrets: Iterable<string>): string {
  const coverIfSecret = (cover: string) => (whole: string, lead: string, name: string) =>
    name.split(/%5[BD]|[[\].]/i).some(isSecret) ? lead + cover : whole;

  const xml = redactSpans(
    text,
    XML_START_TAG,
    isSecret,
    (from, name) => endOfElement(text, from, name),
    coverXml,
  );
  let result = redactSpans(
    xml,
    JSON_KEY,
    isSecret,
    (from) => endOfJsonValue(xml, from),
    () => `"${REDACTED}"`,
  )
    .replace(XML_ATTRIBUTE, (whole, lead: string, name: string) =>
      !name.startsWith('xmlns') && isSecret(name) ? `${lead}"${REDACTED}"` : whole,
    )
    .replace(FORM_FIELD, coverIfSecret(REDACTED))
    .replace(MULTIPART_FIELD, coverIfSecret(REDACTED))
    .replace(ESCAPED_JSON_FIELD, coverIfSecret(REDACTED))
    .replace(HEADER_LINE, coverIfSecret(REDACTED))
    .replace(URL_PASSWORD, `$1${REDACTED}`);
  // SOAP encoding can put a value in an element of another name.
  for (const secret of knownSecrets) {
    if (secret.trim() !== '') result = result.replaceAll(`>${escapeText(secret)}<`, `>${REDACTED}<`);
  }
  return result.replace(ESCAPED_XML_FIELD, coverIfSecret(REDACTED));
}
