import type { DescMethod } from '@bufbuild/protobuf';
import type { ContractFormat, Operation } from '@rehearsal/contract';
import { isGrpc } from '@rehearsal/http';
import { compareMethods } from './compare/compare-methods';
import { FORMAT_NAME } from './format-name';
import { GrpcContract } from './grpc/grpc-contract';
import { GrpcError } from './grpc/grpc-error';
import type { GrpcOperation } from './grpc/grpc-operation';
import { grpcRunTypes, grpcTypes } from './grpc/grpc-types';
import type { Procedure } from './grpc/procedure';
import { replyChecker } from './grpc/reply-checker';
import { detectSchema, isWholeSchema, loadSchema, SCHEMA_FILE_NAME } from './schema/load-schema';

function procedureOf(operation: Operation): Procedure {
  return (operation as GrpcOperation).procedure;
}

export const PROTOBUF: ContractFormat = {
  name: FORMAT_NAME,
  wording: { contract: 'a gRPC contract', client: 'GrpcClient', mock: 'GrpcMock' },
  loader: {
    fileName: SCHEMA_FILE_NAME,
    isWhole: isWholeSchema,
    detect: detectSchema,
    load: async (entry, reader) => new GrpcContract(await loadSchema(entry, reader), reader.limits),
  },

  /** A method is called by its path, in which the package counts. */
  counterpartsOf: (operation, other) =>
    other.operations.filter((one) => procedureOf(one).path === procedureOf(operation).path),
  compare(findings, expected, actual) {
    const methodOf = (operation: Operation): DescMethod => procedureOf(operation).descriptor as DescMethod;
    compareMethods(findings, methodOf(expected), methodOf(actual));
  },
  typesOf: grpcTypes,
  runTypesOf: grpcRunTypes,
  inputOf: ({ headers, body }) => (isGrpc(headers) ? { input: body?.value } : undefined),
  faultOf: (error) =>
    error instanceof GrpcError
      ? { name: error.code, reason: error.reason, detail: error.details }
      : undefined,
  replyChecker,
};
