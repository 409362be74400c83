import { ElementCodec, type CodecSettings } from './element-codec';
import { prefixTable } from './encode/prefix-table';
import { checkReachable } from './schema/check-reachable';
import type { Type } from './schema/components';
import { loadDefinitions } from './schema/load-definitions';
import { ENCODING_11 } from './schema/namespaces';
import { SchemaModel } from './schema/schema-model';
import { ShapeBuilder } from './shape/shape-builder';
import { WrapperCodec } from './wrapper-codec';
import type { SchemaDocument, SchemaFetcher, SchemaSet } from './xml-codec';

/** Reads a contract's schemas and all that they pull in. Types compile when a message first needs them. */
export async function loadSchemaSet(
  documents: readonly SchemaDocument[],
  fetcher: SchemaFetcher,
): Promise<SchemaSet> {
  const definitions = await loadDefinitions(documents, fetcher);
  const model = new SchemaModel(definitions);
  const literal: CodecSettings = {
    model,
    shapes: new ShapeBuilder(model),
    prefixes: prefixTable(definitions.namespaces),
    encoding: undefined,
  };
  const sound = new Set<Type>();
  return {
    hasElement: (name) => definitions.find('element', name) !== undefined,
    elementCodec({ namespace, name }, place) {
      const declaration = model.element({ namespace, name, place });
      checkReachable(declaration.type(), sound);
      return new ElementCodec(declaration, literal);
    },
    wrapperCodec(wrapper) {
      const codec = new WrapperCodec(
        wrapper,
        wrapper.encoded ? { ...literal, encoding: ENCODING_11 } : literal,
      );
      checkReachable(codec.type, sound);
      return codec;
    },
  };
}
