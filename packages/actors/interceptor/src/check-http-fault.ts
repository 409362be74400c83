import type { Fault, Operation } from '@rehearsal/contract';
import { plainGrpcContract } from '@rehearsal/contracts';
import { isForFrames, isForReplies, resolveLimits, type MessagePattern } from '@rehearsal/core';
import { notForFrames, type FaultAction } from '@rehearsal/faults';
import { lazy, UsageError } from '@rehearsal/support';
import type { Target } from './target';

type Callee = Pick<Target, 'contract' | 'hasContract'>;

/** `Service/Method`, which a service of any protocol may also serve on its port. */
const GRPC_NAME = /^([\w.]+\.)?[A-Z]\w*\/\w+$|^[\w.]+\.\w+\/\w+$/;
/** Every gRPC contract has it. */
const ANY_METHOD = 'grpc.health.v1.Health/Check';

const plainGrpc = lazy(() => plainGrpcContract(resolveLimits(undefined)));

/** With no contract, HTTP's faults go by their status, so a word can only be meant for gRPC. */
function isWord(name: Fault['name']): boolean {
  return typeof name === 'string' && !/^\d|^default$/.test(name);
}

/** An operation that would have to write this fault, if that can be told. */
function writerOf(name: unknown, { contract, hasContract }: Callee, fault?: Fault): Operation | undefined {
  const isNamed = typeof name === 'string';
  if (hasContract && contract.protocol === 'grpc') return contract.operation(isNamed ? name : ANY_METHOD);
  const isOwn = isNamed && contract.operations.some(({ names }) => names.includes(name));
  if (isNamed && !isOwn && GRPC_NAME.test(name)) return plainGrpc().operation(name);
  if (hasContract) return isNamed ? contract.variants(name)[0] : undefined;
  if (isNamed && /^[a-z-]+ +\/[^?#]*$/i.test(name)) return undefined;
  return isWord(fault?.name) ? plainGrpc().operation(ANY_METHOD) : undefined;
}

/** Refuses, where it is written, a fault that could never fire on calls to this target. */
export function checkHttpFault(
  action: FaultAction,
  pattern: MessagePattern,
  target: Callee | undefined,
): void {
  if (action.kind === 'misroute') {
    throw new UsageError('Only an event can be misrouted: an interceptor forwards to its one target.');
  }
  if (action.kind === 'duplicate' && isForReplies(pattern)) {
    throw new UsageError('A reply cannot be duplicated: its caller takes only one. Duplicate the request.');
  }
  if (target === undefined) return;
  if (action.kind !== 'fail') return void writerOf(pattern.operation, target);
  const name = pattern.operation ?? pattern.stream?.operation;
  const writer = writerOf(name, target, action.fault);
  const isOfHttp = writer ? writer.wire.framed === undefined : typeof name === 'string';
  if (isForFrames(pattern) && isOfHttp) throw notForFrames(action);
  writer?.wire.prepareFault(action.fault);
}
