import {
  isAsymmetricMatcher,
  isDataObject,
  isRemark,
  looksLikeValue,
  looksSecret,
  setField,
  type FieldPlace,
  type PlainObject,
  type SecretFields,
} from '@rehearsal/support';

/** What becomes of the leaves of a value. */
export interface LeafMapper {
  readonly fields: SecretFields;
  readonly secret: (leaf: unknown, place: FieldPlace) => unknown;
  readonly other: (leaf: unknown, place: FieldPlace) => unknown;
  /** Left out by one that only looks, for which no copy is made. */
  readonly key?: (name: string) => string;
}

function isInErrors(place: FieldPlace | undefined): boolean {
  return place !== undefined && (/(errors|violations)$/i.test(place.name) || isInErrors(place.parent));
}

/** A Boolean is no secret unless the user says so, and nor is what a validator says of a secret's field. */
export function isSecretLeaf(leaf: unknown, { secrecy, name, parent }: FieldPlace): boolean {
  if (secrecy === undefined || leaf === undefined || leaf === null || leaf === '') return false;
  if (Buffer.isBuffer(leaf)) return leaf.length > 0;
  if (secrecy === 'named') return true;
  // Protobuf gives it to each number that was not sent.
  if (leaf === 0) return false;
  if (typeof leaf !== 'string' && typeof leaf !== 'number') return typeof leaf !== 'boolean';
  const text = String(leaf);
  if (secrecy === 'maybe') return looksSecret(text, name);
  // XML without a schema has its Booleans as text.
  return !(/^(true|false)$/.test(text) || isRemark(text) || (/ .* /.test(text) && isInErrors(parent)));
}

/** Lists of headers and of settings have entries such as `{ name: 'password', value: '…' }`. */
function labelOf(entry: PlainObject): string | undefined {
  const label = entry.name ?? entry.key ?? entry.Name ?? entry.Key ?? entry['@name'] ?? entry['@key'];
  return typeof label === 'string' && /^[\w.-]+$/.test(label) ? label : undefined;
}

function mapObject(
  value: PlainObject,
  place: FieldPlace,
  mapper: LeafMapper,
  above: Set<object>,
): PlainObject {
  const { fields } = mapper;
  const result: PlainObject = {};
  const label = labelOf(value);
  let hiddenKeys = 0;
  for (const name of Object.keys(value)) {
    let inner = name === '#text' ? place : fields.below(place, name);
    if (label !== undefined && inner.secrecy === undefined && /^(@?value|#text)$/i.test(name))
      inner = fields.below(place, label);
    const mapped = mapSecrets(value[name], inner, mapper, above);
    const key = mapper.key?.(name);
    if (key !== undefined) setField(result, key === name ? key : `${key} ${++hiddenKeys}`, mapped);
  }
  return result;
}

/** Headers also come as names and values in turn: `['Authorization', '…']`. */
function placeOfEntry(
  list: readonly unknown[],
  index: number,
  place: FieldPlace,
  fields: SecretFields,
): FieldPlace {
  if (index % 2 === 0 || place.secrecy !== undefined) return place;
  const [label, entry] = [list[index - 1], list[index]];
  if (typeof label !== 'string' || typeof entry !== 'string' || !/^[\w-]{1,40}$/.test(label)) return place;
  const labelled = fields.below(place, label);
  return labelled.secrecy !== undefined && looksLikeValue(entry) ? labelled : place;
}

function mapInside(value: object, place: FieldPlace, mapper: LeafMapper, above: Set<object>): unknown {
  if (Array.isArray(value))
    return value.map((entry, index) =>
      mapSecrets(entry, placeOfEntry(value, index, place, mapper.fields), mapper, above),
    );
  if (isAsymmetricMatcher(value) && place.secrecy === undefined && value.sample !== undefined) {
    const sample = mapSecrets(value.sample, place, mapper, above);
    return Object.assign(Object.create(Object.getPrototypeOf(value) as object) as object, value, { sample });
  }
  return isDataObject(value) ? mapObject(value, place, mapper, above) : mapLeaf(value, place, mapper);
}

function mapLeaf(leaf: unknown, place: FieldPlace, mapper: LeafMapper): unknown {
  return isSecretLeaf(leaf, place) ? mapper.secret(leaf, place) : mapper.other(leaf, place);
}

/**
 * A copy of `value`, which lies at `place`, with its leaves mapped.
 * @param above The objects that it lies in, since a test's data may contain itself.
 */
export function mapSecrets(
  value: unknown,
  place: FieldPlace,
  mapper: LeafMapper,
  above = new Set<object>(),
): unknown {
  if (typeof value !== 'object' || value === null) return mapLeaf(value, place, mapper);
  if (above.has(value)) return '[circular]';
  above.add(value);
  const mapped = mapInside(value, place, mapper, above);
  above.delete(value);
  return mapped;
}
