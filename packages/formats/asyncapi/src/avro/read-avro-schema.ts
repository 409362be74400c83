import type * as Avsc from 'avsc';
import {
  ContractError,
  isPlainObject,
  loadDependency,
  messageOf,
  type PlainObject,
} from '@rehearsal/support';
import type { Nodes } from '../document/nodes';
import type { AvroField, AvroSchema, AvroType } from './avro-type';

type Options = Partial<Avsc.ForSchemaOptions>;

/** avsc's own long is a double, and refuses what that cannot hold. */
function exactLong({ types }: typeof Avsc): Avsc.Type {
  return types.LongType.__with({
    fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
    toBuffer(value: bigint) {
      const bytes = Buffer.alloc(8);
      bytes.writeBigInt64LE(value);
      return bytes;
    },
    fromJSON: (value: number | string) => BigInt(value),
    toJSON: String,
    isValid: (value: unknown) => typeof value === 'bigint',
    compare: (left: bigint, right: bigint) => Number(left > right) - Number(left < right),
  });
}

function lower(
  type: Avsc.Type,
  logicals: ReadonlyMap<Avsc.Type, PlainObject>,
  done: Map<Avsc.Type, AvroType>,
): AvroType {
  const known = done.get(type);
  if (known) return known;
  const inner = (other: Avsc.Type): AvroType => lower(other, logicals, done);
  const kind = type.typeName.replace(/^abstract:|:wrapped$/, '').replace('error', 'record');
  const made = { kind, branch: type.branchName ?? kind, doc: type.doc, logical: logicals.get(type) };
  done.set(type, made as AvroType);
  const { fields, types, itemsType, valuesType, symbols, size } = type as Avsc.Type & {
    fields?: { name: string; type: Avsc.Type; doc?: string; defaultValue(): unknown }[];
    types?: Avsc.Type[];
    itemsType?: Avsc.Type;
    valuesType?: Avsc.Type;
    symbols?: string[];
    size?: number;
  };
  const entries = itemsType ?? valuesType;
  return Object.assign(made, {
    aliases: type.aliases,
    symbols,
    size,
    inner: entries && inner(entries),
    options: types?.map(inner),
    fields: fields?.map((field): AvroField => ({
      name: field.name,
      type: inner(field.type),
      doc: field.doc,
      hasDefault: field.defaultValue() !== undefined,
    })),
  }) as AvroType;
}

/** Where in a record the name is that avsc complains of, so that the error has the field's line. */
function culpritIn(schema: PlainObject, problem: string): (string | number)[] {
  const fields = Array.isArray(schema.fields) ? (schema.fields as unknown[]) : [];
  const [, subject] = /^(?:undefined type name|invalid field name): (?:.*\.)?(.*)$/.exec(problem) ?? [];
  const [, value] = /^incompatible field default (.*?) \(/.exec(problem) ?? [];
  const index = fields.findIndex((field) => {
    if (!isPlainObject(field)) return false;
    if (value !== undefined) return JSON.stringify(field.default) === value;
    return [field.name, field.type]
      .flat()
      .some((name) => typeof name === 'string' && name.split('.').at(-1) === subject);
  });
  return index < 0 ? [] : ['fields', index];
}

/**
 * The Avro schema at `key`. Any type in it may be a `$ref`, also to one that it has met before.
 * @param imported Other schemas, whose named types it may use.
 */
export function readAvroSchema(
  nodes: Pick<Nodes, 'resolve' | 'field' | 'fault'>,
  holder: object,
  key: string,
  imported: readonly unknown[] = [],
): AvroSchema {
  const avsc = loadDependency<typeof Avsc>('avsc');
  const logicals = new Map<Avsc.Type, PlainObject>();
  const fullNames = new Map<unknown, string>();
  let entered: unknown;

  const build = (schema: PlainObject, options: Options): Avsc.Type => {
    const { name, namespace = options.namespace } = schema as { name?: unknown; namespace?: string };
    if (typeof name === 'string' && /^(record|error|enum|fixed)$/.test(String(schema.type)))
      fullNames.set(schema, name.includes('.') ? name : `${namespace ?? ''}.${name}`);
    entered = schema;
    const type =
      schema.type === 'long'
        ? exactLong(avsc)
        : avsc.Type.forSchema(schema as unknown as Avsc.Schema, options);
    if (schema.logicalType !== undefined) logicals.set(type, schema);
    return type;
  };
  const typeHook = (given: unknown, options: Options): Avsc.Type | undefined => {
    if (given === 'long') return exactLong(avsc);
    if (!isPlainObject(given) || given === entered) return (entered = undefined);
    const schema = nodes.resolve(given);
    const known = fullNames.get(schema) ?? (isPlainObject(schema) ? undefined : schema);
    try {
      return known === undefined
        ? build(schema as PlainObject, options)
        : avsc.Type.forSchema(known as Avsc.Schema, options);
    } catch (error) {
      if (error instanceof ContractError || !isPlainObject(schema)) throw error;
      throw nodes.fault(
        schema,
        culpritIn(schema, messageOf(error)),
        `is not valid Avro: ${messageOf(error)}.`,
      );
    }
  };

  try {
    // Without a prototype, so that a type may have any name.
    const registry = Object.create(null) as Options['registry'];
    const parse = (schema: unknown): Avsc.Type =>
      avsc.Type.forSchema(schema as Avsc.Schema, {
        typeHook,
        registry,
        wrapUnions: true,
        omitRecordMethods: true,
      });
    for (const schema of imported) parse(schema);
    const type = parse(nodes.field(holder, key));
    return { type: lower(type, logicals, new Map()), toBuffer: (value) => type.toBuffer(value) };
  } catch (error) {
    throw error instanceof ContractError
      ? error
      : nodes.fault(holder, [key], `is not valid Avro: ${messageOf(error)}.`);
  }
}
