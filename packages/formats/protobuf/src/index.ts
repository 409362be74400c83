export type { ProtoSchema } from './schema/proto-schema';
