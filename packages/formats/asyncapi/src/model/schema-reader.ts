import { placeIn, SchemaSet, schemaProblem, SchemaTools, type Schema } from '@rehearsal/json-schema';
import { ContractError, getField, isPlainObject, type PlainObject } from '@rehearsal/support';
import type { AsyncApiDocuments } from '../document/asyncapi-documents';
import type { Nodes } from '../document/nodes';
import { keywordSlipIn } from '../payloads/keyword-slip';

const JSON_SCHEMA = /^application\/(vnd\.aai\.asyncapi|vnd\.oai\.openapi|schema)(\+(json|yaml))?\s*(;|$)/i;
const AVRO = /^application\/vnd\.apache\.avro(\+(json|yaml))?\s*(;|$)/i;
const PROTOBUF = /^application\/(vnd\.google\.|x-)?protobuf\s*(;|$)/i;

/** A schema where it stands, past any multi-format object around it. */
export interface SchemaPlace {
  readonly language: 'json-schema' | 'avro' | 'protobuf' | 'other';
  readonly holder: object;
  readonly key: string;
  /** Says that its format is not supported, at the place that names the format. */
  readonly refusal: () => ContractError;
}

function isMultiFormat(node: unknown): node is PlainObject {
  return (
    isPlainObject(node) &&
    'schema' in node &&
    (typeof node.schemaFormat === 'string' || Object.keys(node).length === 1)
  );
}

/** Finds the schemas of a document, and refuses JSON Schemas that are malformed. */
export class SchemaReader {
  readonly tools: SchemaTools;
  readonly #nodes: Nodes;
  readonly #seen = new Set<unknown>();
  readonly #checked = new Set<unknown>();

  constructor(private readonly documents: AsyncApiDocuments) {
    const { references, nodes, limits } = documents;
    this.#nodes = nodes;
    const set = new SchemaSet({
      ignoresRefSiblings: true,
      names: references.names,
      mappedBy: (mapping, value) => references.mappedBy(mapping, value),
      // One of the components may be a multi-format object, to which other schemas refer.
      targetOf: (node) => references.targetOf(node) ?? (isMultiFormat(node) ? node.schema : undefined),
    });
    this.tools = new SchemaTools(set, limits);
  }

  /** @param stating What has the `schemaFormat`, unless the schema has its own. */
  find(holder: object, key: string, stating: object = {}): SchemaPlace | undefined {
    const node = this.#nodes.field(holder, key);
    if (node === undefined) return undefined;
    if (isMultiFormat(node)) {
      const name = this.documents.references.names.get(node);
      if (name !== undefined && isPlainObject(node.schema))
        this.documents.references.names.set(node.schema, name);
      return this.find(node, 'schema', node);
    }
    if (isPlainObject(node) && typeof node.schemaFormat === 'string')
      throw this.#nodes.fault(node, ['schemaFormat'], 'needs a "schema" beside it.');
    const format = this.#nodes.text(stating, 'schemaFormat')?.trim();
    const isAvro = format === undefined ? this.#isAvroFile(holder, key) : AVRO.test(format);
    const isProtobuf = this.documents.foreign.has(node) || PROTOBUF.test(format ?? '');
    const isJson = format === undefined || JSON_SCHEMA.test(format);
    return {
      language: isProtobuf ? 'protobuf' : isAvro ? 'avro' : isJson ? 'json-schema' : 'other',
      holder,
      key,
      refusal: () =>
        this.#nodes.fault(
          stating,
          ['schemaFormat'],
          `is "${format ?? 'Protobuf'}", which is not supported here. A payload or a key may be in JSON Schema, Avro or Protobuf, and anything else in JSON Schema.`,
        ),
    };
  }

  jsonSchema({ holder, key }: Pick<SchemaPlace, 'holder' | 'key'>): Schema {
    const node = this.#nodes.field(holder, key);
    if (typeof node !== 'boolean') this.#check(this.#nodes.object(holder, key));
    return this.tools.set.of([node]);
  }

  #isAvroFile(holder: object, key: string): boolean {
    const reference = getField(getField(holder, key), '$ref');
    return typeof reference === 'string' && /\.avsc(#|$)/i.test(reference);
  }

  #check(schema: PlainObject): void {
    if (this.#checked.has(schema)) return;
    this.#checked.add(schema);
    if (this.documents.foreign.has(schema))
      throw new ContractError(
        'a JSON Schema cannot refer to a .proto file.',
        placeIn(this.documents.entry, []),
      );
    const inner = isMultiFormat(schema) ? this.find({ schema }, 'schema') : undefined;
    if (inner && inner.language !== 'json-schema') throw inner.refusal();
    if (inner) return void this.jsonSchema(inner);
    const problem = schemaProblem(schema);
    if (problem)
      throw this.#nodes.fault(schema, problem.steps, `is not valid in a JSON Schema: it ${problem.message}.`);
    const slip = keywordSlipIn(schema);
    if (slip)
      throw this.#nodes.fault(
        schema,
        slip.steps,
        `is no keyword of JSON Schema. Did you mean "${slip.meant}"?`,
      );
    this.#checkTargets(schema);
  }

  #checkTargets(node: unknown): void {
    if (typeof node !== 'object' || node === null || this.#seen.has(node)) return;
    this.#seen.add(node);
    const target = this.#nodes.resolve(node);
    if (target === node) for (const child of Object.values(node)) this.#checkTargets(child);
    else if (isPlainObject(target)) this.#check(target);
  }
}
