import { memo } from '@rehearsal/json-schema';
import { joinPath } from '@rehearsal/support';
import type { AvroType } from './avro-type';
import { decimalOf } from './decimals';

export interface MeaningGap {
  readonly path: string;
  /** Such as `the logical type`. */
  readonly subject: string;
  readonly written: string;
  readonly read: string;
}

/** Their plain values are alike, but Avro reads neither as the other. */
const TWINS = ['enum string', 'bytes fixed', 'map record'];

const shortName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
const isNamed = ({ kind }: AvroType): boolean => kind === 'record' || kind === 'enum' || kind === 'fixed';
const optionsOf = (type: AvroType): readonly AvroType[] => (type.kind === 'union' ? type.options : [type]);
const familyOf = ({ kind }: AvroType): string => (kind === 'int' ? 'long' : kind);

function isKnownAs(writer: AvroType, { branch, aliases = [] }: AvroType): boolean {
  return [branch, ...aliases].map(shortName).includes(shortName(writer.branch));
}

function logicalTypeOf(type: AvroType): string | undefined {
  const [decimal, name] = [decimalOf(type), type.logical?.logicalType];
  if (decimal) return `decimal of scale ${decimal.scale}`;
  return typeof name === 'string' ? name : undefined;
}

/**
 * What keeps a reader that has the writer's schema from getting the value that was meant, though the plain values are alike.
 * @param needsNames Avro's binary form is resolved by the names of types, and plain JSON is not.
 */
export function meaningGaps(writer: AvroType, reader: AvroType, needsNames: boolean): MeaningGap[] {
  const gaps: MeaningGap[] = [];
  const seen = new Map<AvroType, Set<AvroType>>();

  function compareOptions(written: AvroType, read: AvroType, path: string): void {
    for (const one of optionsOf(written)) {
      const alike = optionsOf(read).filter((other) => familyOf(other) === familyOf(one));
      const other = alike.find((option) => isKnownAs(one, option)) ?? alike[0];
      if (other) compare(one, other, path);
      const twin = optionsOf(read).find(({ kind }) => TWINS.includes([kind, one.kind].sort().join(' ')));
      if (needsNames && !other && twin)
        gaps.push({ path, subject: 'the type', written: one.kind, read: twin.kind });
    }
  }

  function compare(one: AvroType, other: AvroType, path: string): void {
    const [written, read] = [one, other].map(logicalTypeOf);
    if (written !== undefined && read !== undefined && written !== read)
      gaps.push({ path, subject: 'the logical type', written, read });
    if (needsNames && isNamed(one) && !isKnownAs(one, other))
      gaps.push({ path, subject: `the ${one.kind} name`, written: one.branch, read: other.branch });
    if ((one.kind === 'array' || one.kind === 'map') && other.kind === one.kind)
      compareOptions(one.inner, other.inner, `${path}[]`);
    if (one.kind !== 'record' || other.kind !== 'record') return;
    const readers = memo(seen, one, () => new Set<AvroType>());
    if (readers.has(other)) return;
    readers.add(other);
    for (const { name, type } of one.fields) {
      const field = other.fields.find((each) => each.name === name);
      if (field) compareOptions(type, field.type, joinPath(path, name));
    }
  }

  compareOptions(writer, reader, '');
  return gaps;
}
