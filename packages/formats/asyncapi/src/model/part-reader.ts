import { objectIn, textIn } from '@rehearsal/json-schema';
import { getField, type PlainObject } from '@rehearsal/support';
import type { AsyncApiDocuments } from '../document/asyncapi-documents';
import { checkKeys } from '../document/check-keys';
import type { Nodes } from '../document/nodes';
import { withTraits } from '../document/traits';
import { TextSchema } from '../payloads/text-schema';
import type { MessageModel, ParameterModel } from './models';
import { PayloadReader } from './payload-reader';
import { bindingOf } from './read-bindings';
import { readLocation, readRequiredLocation } from './read-location';
import { SchemaReader } from './schema-reader';

/** Reads the parts that are nearly alike in both versions: messages and parameters. */
export class PartReader {
  readonly #nodes: Nodes;
  readonly #schemas: SchemaReader;
  readonly #payloads: PayloadReader;
  readonly #messages = new Map<PlainObject, Omit<MessageModel, 'name'>>();

  constructor(private readonly documents: AsyncApiDocuments) {
    this.#nodes = documents.nodes;
    this.#schemas = new SchemaReader(documents);
    this.#payloads = new PayloadReader(documents, this.#schemas);
  }

  message(node: PlainObject, name: string): MessageModel {
    const model = this.#messages.get(node) ?? this.#readMessage(node, name);
    this.#messages.set(node, model);
    return { ...model, name, aliases: [name, ...model.aliases] };
  }

  parameters(channel: PlainObject): Map<string, ParameterModel> {
    return new Map(
      this.#nodes.named(channel, 'parameters').map(([name, node]) => {
        const own = this.documents.version === 2 ? this.#textSchema(node, 'schema') : undefined;
        const schema = own ?? this.#listedSchema(node);
        return [name, { schema, default: schema.default, location: readLocation(this.#nodes, node) }];
      }),
    );
  }

  /** A description may be a reference to a Markdown file, which is not read. */
  documentation(node: PlainObject): string | undefined {
    const texts = ['summary', 'description'].map((key) => textIn(node[key])?.trim());
    return texts.filter(Boolean).join('\n\n') || undefined;
  }

  /** In version 3 a parameter is text, and has only these keywords. */
  #listedSchema(node: PlainObject): TextSchema {
    const { tools } = this.#schemas;
    const [values, examples] = [this.#nodes.texts(node, 'enum'), this.#nodes.texts(node, 'examples')];
    const schema = {
      type: 'string',
      examples,
      default: this.#nodes.text(node, 'default'),
      ...(values.length > 0 && { enum: values }),
    };
    return new TextSchema(tools.set.of([schema]), tools);
  }

  #textSchema(holder: object, key: string): TextSchema | undefined {
    const place = this.#schemas.find(holder, key);
    if (place && place.language !== 'json-schema') throw place.refusal();
    return place && new TextSchema(this.#schemas.jsonSchema(place), this.#schemas.tools);
  }

  #readMessage(own: PlainObject, key: string): Omit<MessageModel, 'name'> {
    const { nodes, version, root } = this.documents;
    checkKeys(nodes, own, version, 'message');
    const node = withTraits(nodes, own, version);
    const [amqp = {}, mqtt = {}, kafka = {}] = ['amqp', 'mqtt', 'kafka'].map((name) =>
      bindingOf(nodes, node, name),
    );
    const contentType =
      nodes.text(node, 'contentType') ??
      nodes.text(mqtt, 'contentType') ??
      nodes.text(root, 'defaultContentType');
    const [name, messageType] = [nodes.text(node, 'name'), nodes.text(amqp, 'messageType')];
    const aliases = [name, nodes.text(node, 'messageId'), messageType].filter((alias) => alias !== undefined);
    const keyType = textIn(objectIn(nodes.field(kafka, 'key')).type);
    const hasTextKey = /^(string|integer)$/.test(keyType ?? '');
    return {
      aliases,
      ...this.#payloads.payloadOf(node, contentType, [key, ...aliases]),
      recordKey: this.#payloads.keyOf(node, kafka),
      headers: this.#textSchema(node, 'headers'),
      correlationId: readRequiredLocation(nodes, node, 'correlationId'),
      examples: nodes
        .list(node, 'examples')
        .map((one) => getField(one, 'payload'))
        .filter((one) => one !== undefined),
      labels: { name, messageType, keyType, contentEncoding: nodes.text(amqp, 'contentEncoding') },
      key: hasTextKey ? this.#textSchema(kafka, 'key') : undefined,
    };
  }
}
