import { remarksOn } from '../../write-mermaid';
import { isMessage, type ChoosableRow } from './rows';

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', apos: "'", gt: '>', lt: '<', quot: '"' };

function fromJson(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

function fromXml(text: string): string {
  return text.replace(
    /&(?:(amp|apos|gt|lt|quot)|#(x[\da-fA-F]{1,5}|\d{1,6}));/g,
    (_, name?: string, code?: string) =>
      name ? (ENTITIES[name] ?? '') : String.fromCodePoint(Number(`0${code}`)),
  );
}

function fromUrl(text: string): string {
  return text.replace(/(?:%[\da-fA-F]{2})+/g, (escapes) => new URLSearchParams(`=${escapes}`).get('') ?? '');
}

/** Two rounds, since a text in JSON or XML is often JSON or XML itself. */
function spellingsOf(text: string): string[] {
  if (!/[\\&%]/.test(text)) return [text];
  const decode = (texts: string[]): string[] => [
    ...new Set(texts.flatMap((one) => [one, fromJson(one), fromXml(one), fromUrl(one)])),
  ];
  return decode(decode([text]));
}

function textsOf(row: ChoosableRow): string[] {
  if (!isMessage(row)) return [row.service, ...row.lines];
  const fields = [...row.facts, ...row.headers, ...row.trailers, ...row.payload];
  return [
    ...[`#${row.number}`, row.label, row.from, ...row.to, row.preview],
    ...remarksOn(row),
    ...row.violations,
    ...fields.map(([name, value]) => `${name}: ${value}`),
    row.raw?.isBinary === false ? row.raw.text : '',
  ];
}

/** In lower case, both as it is written and without its escapes. */
export function searchable(text: string): string {
  return spellingsOf(text).join('\n').toLowerCase();
}

export function searchableRow(row: ChoosableRow): string {
  return textsOf(row).map(searchable).join('\n');
}
