import type { PlainObject } from '@rehearsal/support';

const TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array'];
const TYPE_SYNONYMS = new Map(
  Object.entries({
    str: 'string',
    int: 'integer',
    long: 'integer',
    float: 'number',
    double: 'number',
    bool: 'boolean',
  }),
);
const FORMATS =
  'date-time date time duration email hostname uuid uri uri-reference uri-template ipv4 ipv6 int32 int64 byte'.split(
    ' ',
  );

/** Whether one letter is wrong, missing, extra or swapped. The first is right, since `iri` is no slip for `uri`. */
function isSlip(written: string, name: string): boolean {
  let same = 0;
  while (same < name.length && written[same] === name[same]) same++;
  const [left, right] = [written.slice(same), name.slice(same)];
  const isSwapped = left === `${right[1]}${right[0]}${right.slice(2)}`;
  if (name.length < 5 || /\d/.test(name)) return isSwapped && same > 0 && !/\d/.test(left.slice(0, 2));
  // A longer word, such as `emails`, may mean something else.
  return (
    same > 0 &&
    right !== '' &&
    (isSwapped || left.slice(1) === right.slice(1) || left === right.slice(1) || left.slice(1) === right)
  );
}

function meant(written: string, names: readonly string[]): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  return (
    names.find((name) => bare(name) === bare(written)) ??
    names.find((name) => isSlip(bare(written), bare(name)))
  );
}

function typeMeant(type: unknown): unknown {
  if (typeof type !== 'string' || TYPES.includes(type)) return type;
  return TYPE_SYNONYMS.get(type.toLowerCase()) ?? meant(type, TYPES) ?? type;
}

function formatMeant(format: unknown): unknown {
  if (typeof format !== 'string' || FORMATS.includes(format)) return format;
  const name = meant(format, FORMATS) ?? format;
  // Whoever writes `dateTime` or `Time` may mean those of XML Schema or .NET, which need no time zone.
  return name === 'date-time' || name === 'time' ? `iso-${name}` : name;
}

/** A schema node with a misspelt `type` or `format` put right, which would otherwise check nothing. */
export function asMeant(node: PlainObject): PlainObject {
  const types = [node.type].flat();
  const type = types.map(typeMeant);
  const format = formatMeant(node.format);
  if (format === node.format && type.every((name, index) => name === types[index])) return node;
  return { ...node, type: Array.isArray(node.type) ? type : type[0], format };
}
