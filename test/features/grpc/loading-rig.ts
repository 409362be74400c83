import path from 'node:path';
import { loadSync, type MessageTypeDefinition } from '@grpc/proto-loader';
import { loadContract, type ContractOptions } from 'choreo-rehearsal';
import type { GrpcContract } from '@rehearsal/protobuf';

export const SCHEMAS = path.join(__dirname, 'fixtures/schemas');

type Schema = NonNullable<GrpcContract['schema']>;

/** The descriptors that a mock of this contract would serve. */
export async function schemaOf(source: string, options?: ContractOptions): Promise<Schema> {
  return ((await loadContract(source, options)) as GrpcContract).schema as Schema;
}

/** What a grpc-js server knows of its own files. */
export function describedByProtoLoader(file: string, type: string): Buffer[] {
  const definition = loadSync(file, { keepCase: true, includeDirs: [SCHEMAS, path.dirname(file)] })[type];
  return (definition as MessageTypeDefinition<object, object>).fileDescriptorProtos;
}

export function proto3(...lines: string[]): string {
  return ['syntax = "proto3";', ...lines].join('\n');
}

/** A service whose one method takes and gives `type`. */
export function serviceOf(type: string, name = 'Shop'): string {
  return `service ${name} { rpc Get(${type}) returns (${type}); }`;
}
