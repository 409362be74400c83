import type { Reader, Writer } from './bytes';

export interface Version {
  readonly number: number;
  /** Lengths are varints, and each structure ends in tagged fields. */
  readonly isFlexible: boolean;
}

/** A value to write: what is left out has its default. */
export type Draft<Value> = Value extends Buffer | Tags
  ? Value
  : Value extends readonly (infer Item)[]
    ? readonly Draft<Item>[]
    : Value extends object
      ? { readonly [Name in keyof Value]?: Draft<Value[Name]> | undefined }
      : Value;

export interface Field<Value> {
  /** What it has in a version that lacks it, and in a draft that leaves it out. */
  readonly empty: Value;
  read(reader: Reader, version: Version): Value;
  write(writer: Writer, value: Value, version: Version): void;
}

export type ValueOf<Layout> = Layout extends Field<infer Value> ? Value : never;

/** Tagged fields stay bytes, so that those unknown to us are passed on. */
export type Tags = Map<number, Buffer>;

function integer(size: 1 | 2 | 4): Field<number> {
  return {
    empty: 0,
    read: (reader) => reader.integer(size),
    write: (writer, value) => writer.integer(size, value),
  };
}

export const [int8, int16, int32] = [integer(1), integer(2), integer(4)];
export const int64: Field<number> = {
  empty: 0,
  read: (reader) => reader.long(),
  write: (writer, value) => writer.long(value),
};
export const boolean: Field<boolean> = {
  empty: false,
  read: (reader) => reader.integer(1) !== 0,
  write: (writer, value) => writer.integer(1, Number(value)),
};
/** In hexadecimal. */
export const uuid: Field<string> = {
  empty: '0'.repeat(32),
  read: (reader) => reader.take(16).toString('hex'),
  write: (writer, value) => writer.put(Buffer.from(value, 'hex')),
};

/** Negative for null. */
function readLength(reader: Reader, size: 2 | 4, { isFlexible }: Version): number {
  return isFlexible ? reader.unsignedVarint() - 1 : reader.integer(size);
}

function writeLength(writer: Writer, size: 2 | 4, length: number, { isFlexible }: Version): void {
  if (isFlexible) writer.unsignedVarint(length + 1);
  else writer.integer(size, length);
}

function block<Value>(
  size: 2 | 4,
  from: (bytes: Buffer) => Value,
  to: (value: Value) => Buffer,
): Field<Value | null> {
  return {
    empty: null,
    read(reader, version) {
      const length = readLength(reader, size, version);
      return length < 0 ? null : from(reader.take(length));
    },
    write(writer, value, version) {
      const written = value === null ? null : to(value);
      writeLength(writer, size, written?.length ?? -1, version);
      if (written) writer.put(written);
    },
  };
}

function notNull<Value>(field: Field<Value | null>, empty: Value): Field<Value> {
  return { ...field, empty, read: (reader, version) => field.read(reader, version) ?? empty };
}

const asItIs = (value: Buffer): Buffer => value;

export const nullableString = block(2, String, (text) => Buffer.from(text));
export const string = notNull(nullableString, '');
export const nullableBytes = block(4, asItIs, asItIs);
export const bytes = notNull<Buffer>(nullableBytes, Buffer.alloc(0));

export function nullableArray<Item>(item: Field<Item>): Field<Item[] | null> {
  return {
    empty: null,
    read(reader, version) {
      const length = reader.count(readLength(reader, 4, version));
      return length < 0 ? null : Array.from({ length }, () => item.read(reader, version));
    },
    write(writer, items, version) {
      writeLength(writer, 4, items?.length ?? -1, version);
      for (const one of items ?? []) item.write(writer, one, version);
    },
  };
}

export function array<Item>(item: Field<Item>): Field<Item[]> {
  return notNull(nullableArray(item), Object.freeze([]) as never);
}

export function withDefault<Value>(field: Field<Value>, empty: Value): Field<Value> {
  return { ...field, empty };
}

/** An id, an epoch or an offset, for which -1 means none. */
export const [optionalInt32, optionalInt64] = [withDefault(int32, -1), withDefault(int64, -1)];

export function between<Value>(first: number, last: number, field: Field<Value>): Field<Value> {
  const isIn = ({ number }: Version): boolean => number >= first && number <= last;
  return {
    empty: field.empty,
    read: (reader, version) => (isIn(version) ? field.read(reader, version) : field.empty),
    write(writer, value, version) {
      if (isIn(version)) field.write(writer, value, version);
    },
  };
}

export function since<Value>(first: number, field: Field<Value>): Field<Value> {
  return between(first, Infinity, field);
}

export function until<Value>(last: number, field: Field<Value>): Field<Value> {
  return between(0, last, field);
}

export function readTags(reader: Reader): Tags | undefined {
  let tags: Tags | undefined;
  for (let count = reader.count(reader.unsignedVarint()); count > 0; count--)
    (tags ??= new Map<number, Buffer>()).set(reader.unsignedVarint(), reader.take(reader.unsignedVarint()));
  return tags;
}

export function writeTags(writer: Writer, tags: Tags | undefined): void {
  writer.unsignedVarint(tags?.size ?? 0);
  for (const [tag, value] of tags ?? []) {
    writer.unsignedVarint(tag);
    writer.unsignedVarint(value.length);
    writer.put(value);
  }
}

type Structure<Fields> = { [Name in keyof Fields]: ValueOf<Fields[Name]> } & { tags?: Tags | undefined };

export function struct<Fields extends Record<string, Field<unknown>>>(
  fields: Fields,
): Field<Structure<Fields>> {
  const entries = Object.entries(fields);
  return {
    empty: Object.fromEntries(entries.map(([name, { empty }]) => [name, empty])) as Structure<Fields>,
    read(reader, version) {
      const value: Record<string, unknown> = {};
      for (const [name, field] of entries) value[name] = field.read(reader, version);
      if (version.isFlexible) value.tags = readTags(reader);
      return value as Structure<Fields>;
    },
    write(writer, value, version) {
      for (const [name, field] of entries)
        field.write(writer, value[name] === undefined ? field.empty : value[name], version);
      if (version.isFlexible) writeTags(writer, value.tags);
    },
  };
}

export function list<Fields extends Record<string, Field<unknown>>>(
  fields: Fields,
): Field<Structure<Fields>[]> {
  return array(struct(fields));
}
