import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { isUndeclaredField, ValidationError, type Limits } from '@rehearsal/core';
import { sourceDocument } from '@rehearsal/documents';
import { LinkedDocuments, References, SchemaSet, SchemaTools } from '@rehearsal/json-schema';
import { loadPayloadMessages } from '@rehearsal/protobuf';
import { ContractError, getField, isPlainObject } from '@rehearsal/support';
import { AvroPayload } from '../avro/avro-payload';
import type { AvroSchema } from '../avro/avro-type';
import { readAvroSchema } from '../avro/read-avro-schema';
import { readBytes } from '../payloads/framing';
import { JsonSchemaPayload } from '../payloads/json-schema-payload';
import { unreadable, type Payload, type ReadPayload } from '../payloads/payload';
import { readIndexes } from '../protobuf/message-indexes';
import { NO_INDEXES, ProtobufPayload } from '../protobuf/protobuf-payload';
import { heldFiles } from './held-files';

/** A schema as a registry has it. */
export interface RegisteredSchema {
  /** For errors. */
  readonly name: string;
  readonly type: string;
  readonly text: string;
  /** The texts of all that it refers to, by name, each after those that it needs. */
  readonly references: ReadonlyMap<string, string>;
}

/** Reads and writes what follows a schema id. */
export interface WriterSchema {
  /** Never throws. */
  read(bytes: Buffer): ReadPayload;
  /** @param original The bytes that these replace. */
  write(value: unknown, options: { subject: string; validate: boolean; original?: Buffer }): Buffer;
}

/** @param payloads A Protobuf file has several, of which the indexes name one. */
function writerOf(payloads: readonly Payload[], pick: (bytes: Buffer) => Payload | string): WriterSchema {
  return {
    read(bytes) {
      const payload = pick(bytes);
      return typeof payload === 'string' ? unreadable(bytes, payload) : readBytes(payload, bytes);
    },
    write(value, { subject, validate, original }) {
      const former = original && pick(original);
      const trials = (typeof former === 'object' ? [former] : payloads).map((payload) => {
        const violations = payload.validate(value);
        // A message that lacks a field is further off than one that has it in another type.
        return {
          payload,
          violations,
          distance: violations.length + violations.filter(isUndeclaredField).length,
        };
      });
      const { payload, violations } = trials.reduce((best, one) =>
        one.distance < best.distance ? one : best,
      );
      if (validate && violations.length > 0) throw new ValidationError(subject, violations);
      return payload.write(value);
    },
  };
}

/** Registries take defaults that are not valid, and reading needs none. */
function withoutDefault(_: string, node: unknown): unknown {
  if (!isPlainObject(node) || !Array.isArray(node.fields)) return node;
  for (const field of node.fields.filter(isPlainObject)) delete field.default;
  return node;
}

function avroOf({ name, text, references }: RegisteredSchema, reviver?: typeof withoutDefault): AvroSchema {
  const [root, ...named] = [text, ...references.values()].map((one): unknown => JSON.parse(one, reviver));
  const nodes = {
    resolve: (node: unknown) => node,
    field: getField,
    fault: (_: object, __: unknown, predicate: string) => new ContractError(predicate, { file: name }),
  };
  return readAvroSchema(nodes, { root }, 'root', named);
}

function avroWriter(registered: RegisteredSchema, limits: Limits): WriterSchema {
  let schema: AvroSchema;
  try {
    schema = avroOf(registered);
  } catch {
    schema = avroOf(registered, withoutDefault);
  }
  const payload = new AvroPayload(schema, false, limits);
  const writer = writerOf([payload], () => payload);
  if (schema.type.kind !== 'bytes') return writer;
  // Confluent's serializers leave out the length of bytes that are the whole value.
  return {
    read: (value) => ({ value, isDecoded: true, violations: [] }),
    write: (value, options) => (Buffer.isBuffer(value) ? value : writer.write(value, options)),
  };
}

async function protobufWriter(entry: SourceDocument, reader: ImportReader): Promise<WriterSchema> {
  const messages = await loadPayloadMessages(entry, reader);
  const payloads = new Map(messages.map((one) => [one.indexes.join(), new ProtobufPayload(one, 'indexed')]));
  const outer = [...payloads.values()].filter(({ protobuf }) => protobuf.indexes.length === 1);
  return writerOf(outer, (bytes) => {
    const indexes = readIndexes(bytes)?.indexes;
    if (indexes === undefined) return NO_INDEXES;
    return payloads.get(indexes.join()) ?? `The schema has no message at ${indexes.slice(0, 9).join('.')}.`;
  });
}

async function jsonWriter(entry: SourceDocument, reader: ImportReader): Promise<WriterSchema> {
  const documents = new LinkedDocuments(entry, reader, { nameMaps: new Set(), isData: () => false });
  const references = new References(false);
  await documents.link(references, {});
  const set = new SchemaSet(references);
  const tools = new SchemaTools(set, reader.limits);
  const payload = new JsonSchemaPayload(set.of([documents.entry.value]), tools, 'application/json');
  // A schema that cannot be compiled must fail now, since reading never throws.
  payload.read({ payload: Buffer.from('{}'), value: {} });
  return writerOf([payload], () => payload);
}

export async function loadWriterSchema(schema: RegisteredSchema, limits: Limits): Promise<WriterSchema> {
  const { name, type, text, references } = schema;
  if (type === 'AVRO') return avroWriter(schema, limits);
  const [entry, reader] = [sourceDocument(name, Buffer.from(text)), heldFiles(references, limits)];
  if (type === 'PROTOBUF') return protobufWriter(entry, reader);
  if (type === 'JSON') return jsonWriter(entry, reader);
  throw new ContractError(`is of the type ${type}; AVRO, PROTOBUF and JSON can be read.`, { file: name });
}
