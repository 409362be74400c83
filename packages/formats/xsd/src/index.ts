export { loadSchemaSet } from './load-schema-set';
export { standardSchema } from './schema/standard-schemas';
export type { DecodeOptions, EncodeOptions, Part, SchemaDocument, SchemaSet, XmlCodec } from './xml-codec';
