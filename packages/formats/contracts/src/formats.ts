import { ASYNCAPI } from '@rehearsal/asyncapi';
import type { ContractFormat } from '@rehearsal/contract';
import { OPENAPI, PLAIN_HTTP } from '@rehearsal/openapi';
import { PROTOBUF } from '@rehearsal/protobuf';
import { WSDL } from '@rehearsal/wsdl';

/** Every kind of contract. Where several would take a document or a message, the first does. */
export const FORMATS: readonly ContractFormat[] = [WSDL, PROTOBUF, ASYNCAPI, OPENAPI, PLAIN_HTTP];

export function formatNamed(name: string): ContractFormat {
  return FORMATS.find((format) => format.name === name) as ContractFormat;
}
