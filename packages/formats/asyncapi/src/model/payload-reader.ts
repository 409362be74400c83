import { ContractError, getField, type PlainObject } from '@rehearsal/support';
import { AvroPayload } from '../avro/avro-payload';
import { readAvroSchema } from '../avro/read-avro-schema';
import type { AsyncApiDocuments } from '../document/asyncapi-documents';
import { framed, type Framing } from '../payloads/framing';
import { isJsonType, JsonSchemaPayload } from '../payloads/json-schema-payload';
import { openPayload, refusedPayload } from '../payloads/other-payloads';
import type { Payload } from '../payloads/payload';
import { encodedKey, textKey, type RecordKey } from '../payloads/record-key';
import { TextSchema } from '../payloads/text-schema';
import { ProtobufPayload } from '../protobuf/protobuf-payload';
import { hasConfluentRegistry, readFraming } from './read-bindings';
import type { SchemaPlace, SchemaReader } from './schema-reader';

/** A key has no `schemaFormat`, so Avro shows only in the types that JSON Schema lacks. */
const AVRO_TYPE = /^(record|enum|fixed|map|int|long|float|double|bytes)$/;

/** Reads what a message says of its bytes: those of its payload, and of its Kafka key. */
export class PayloadReader {
  constructor(
    private readonly documents: AsyncApiDocuments,
    private readonly schemas: SchemaReader,
  ) {}

  /** @param names Those of the message. */
  payloadOf(
    node: PlainObject,
    contentType: string | undefined,
    names: readonly string[],
  ): { payload: Payload; contentType: string | undefined } {
    const { nodes, limits } = this.documents;
    const place = this.schemas.find(node, 'payload', node);
    if (place === undefined) return { payload: openPayload(), contentType };
    if (place.language === 'other')
      return { payload: refusedPayload(place.refusal, nodes.field(place.holder, place.key)), contentType };
    const statesJson = isJsonType(nodes.text(node, 'contentType'));
    const framing = this.#framingOf(node, place.language !== 'json-schema' && !statesJson);
    if (place.language === 'json-schema') {
      const payload = new JsonSchemaPayload(this.schemas.jsonSchema(place), this.schemas.tools, contentType);
      return { payload: framed(payload, framing), contentType: contentType ?? payload.usualType };
    }
    const isAvro = place.language === 'avro';
    // A registry's serializers write the binary form, whatever the document's default is.
    const isJson = (isAvro ? isJsonType(contentType) : statesJson) && framing === undefined;
    const payload = isAvro
      ? framed(new AvroPayload(readAvroSchema(nodes, place.holder, place.key), isJson, limits), framing)
      : this.#protobuf(place, names, framing, isJson);
    const usualType = isAvro ? 'application/avro' : 'application/x-protobuf';
    return {
      payload,
      contentType: isJson === isJsonType(contentType) && contentType ? contentType : usualType,
    };
  }

  /** Generators write keys that are in no schema language, and the rest of such a document is still of use. */
  keyOf(message: PlainObject, binding: PlainObject): RecordKey | undefined {
    try {
      return this.#keyOf(message, binding);
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      const refuse = (): never => {
        throw error;
      };
      const violations = [{ path: '', message: `cannot be checked. ${error.message}` }];
      return { sample: refuse, write: refuse, violationsOf: () => violations };
    }
  }

  #keyOf(message: PlainObject, binding: PlainObject): RecordKey | undefined {
    const { nodes, limits } = this.documents;
    const place = this.schemas.find(binding, 'key');
    if (place === undefined) return undefined;
    if (place.language === 'other') throw place.refusal();
    const type = getField(nodes.field(place.holder, place.key), 'type');
    if (place.language === 'json-schema' && !(typeof type === 'string' && AVRO_TYPE.test(type)))
      return textKey(new TextSchema(this.schemas.jsonSchema(place), this.schemas.tools));
    const framing = this.#framingOf(message, true);
    const payload =
      place.language === 'protobuf'
        ? this.#protobuf(place, [], framing, false)
        : framed(new AvroPayload(readAvroSchema(nodes, place.holder, place.key), false, limits), framing);
    if (payload.refusal) throw payload.refusal();
    return encodedKey(payload);
  }

  #framingOf(message: PlainObject, isBinary: boolean): Framing | undefined {
    const { nodes, root } = this.documents;
    return readFraming(nodes, message, isBinary && hasConfluentRegistry(nodes, root));
  }

  #protobuf(
    { holder, key }: SchemaPlace,
    names: readonly string[],
    framing: Framing | undefined,
    isJson: boolean,
  ): Payload {
    const { nodes, foreign, protobuf } = this.documents;
    const node = nodes.field(holder, key);
    const source = typeof node === 'string' ? node : foreign.get(node);
    const found =
      source === undefined
        ? 'must be the text of a .proto file, or a reference to one.'
        : protobuf.find(source, names);
    if (typeof found !== 'string')
      return framed(new ProtobufPayload(found, isJson ? 'JSON' : framing ? 'indexed' : 'bare'), framing);
    const written = typeof source === 'object' ? source.source.glance : node;
    return refusedPayload(() => nodes.fault(holder, [key], found), written);
  }
}
