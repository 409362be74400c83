import type { ImportReader, SourceDocument } from '@rehearsal/contract';
import { sourceDocument } from '@rehearsal/documents';
import type { ForeignTarget } from '@rehearsal/json-schema';
import { loadPayloadMessages, type PayloadMessage } from '@rehearsal/protobuf';
import { ContractError, suggest } from '@rehearsal/support';

/** The comment by which AsyncAPI's own tools tell a file's main message. */
const MARKED = /@RootNode\b[^{}]*?^\s*message\s+(\w+)/m;

/** The text of a schema that stands in the document, or the file that it refers to. */
export type ProtobufSource = string | ForeignTarget;

function sourceOf(given: ProtobufSource): string | SourceDocument {
  return typeof given === 'string' ? given : given.source;
}

function named(messages: readonly PayloadMessage[], wanted: string): PayloadMessage | undefined {
  const [nearest] = messages
    .filter(({ name }) => name === wanted || name.endsWith(`.${wanted}`))
    .sort((one, other) => one.name.length - other.name.length);
  return nearest;
}

/** A document's Protobuf schemas. Their imports take time to read, so they are first asked for and then loaded. */
export class ProtobufSchemas {
  readonly #files = new Map<string | SourceDocument, PayloadMessage[] | ContractError | undefined>();

  constructor(
    private readonly location: string,
    private readonly reader: ImportReader,
  ) {}

  /**
   * The message that is meant, or else the end of a sentence on why there is none.
   * @param names Those of the AsyncAPI message.
   */
  find(given: ProtobufSource, names: readonly string[]): PayloadMessage | string {
    const source = sourceOf(given);
    const messages = this.#files.get(source);
    this.#files.set(source, messages);
    if (messages === undefined) return 'has not been loaded.';
    if (!Array.isArray(messages)) {
      const where = typeof source === 'string' ? 'its line ' : `${this.location}:`;
      return `is not valid Protobuf: ${messages.message.replace(`${this.location}:`, where)}`;
    }
    const all = messages.map(({ name }) => name);
    const text = typeof source === 'string' ? source : source.textAs('text');
    const stated = (typeof given !== 'string' && given.fragment.replace(/^\//, '')) || MARKED.exec(text)?.[1];
    if (stated) return named(messages, stated) ?? `has no message "${stated}". ${suggest(stated, all)}`;
    const outer = messages.filter(({ indexes }) => indexes.length === 1);
    const roots = outer.filter((one) => !outer.some((other) => other !== one && other.uses(one)));
    return (
      names.map((name) => named(outer, name)).find(Boolean) ??
      (roots.length === 1 ? roots[0] : undefined) ??
      `may be any of ${outer.map(({ name }) => name).join(', ')}. Name the message like one of them, or refer to it as in "order.proto#Order".`
    );
  }

  /** Resolves to whether any had been asked for. A broken one fails only the messages that have it. */
  async load(): Promise<boolean> {
    for (const source of this.#files.keys()) {
      const entry = typeof source === 'string' ? sourceDocument(this.location, Buffer.from(source)) : source;
      const loaded = await loadPayloadMessages(entry, this.reader).catch((error: unknown) => {
        if (error instanceof ContractError) return error;
        throw error;
      });
      this.#files.set(source, loaded);
    }
    return this.#files.size > 0;
  }
}
