export { ASYNCAPI } from './asyncapi-format';
export { schemasContract } from './schemas-contract';
export { loadWriterSchema, type RegisteredSchema, type WriterSchema } from './registered/writer-schema';
