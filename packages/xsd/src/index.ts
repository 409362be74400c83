export { loadSchemaSet } from './load-schema-set';
export type {
  DecodeOptions,
  EncodeOptions,
  Part,
  SchemaDocument,
  SchemaFetcher,
  SchemaSet,
  Wrapper,
  XmlCodec,
} from './xml-codec';
export { standardSchema } from './schema/standard-schemas';
