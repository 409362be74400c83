import type { Fault, Operation } from '@rehearsal/contract';
import { plainGrpcContract, readsGrpc } from '@rehearsal/contracts';
import { isForFrames, isForReplies, resolveLimits, textOf, type MessagePattern } from '@rehearsal/core';
import { notForFrames, type FaultAction } from '@rehearsal/faults';
import { lazy, UsageError } from '@rehearsal/support';
import type { Target } from './target';

type Callee = Pick<Target, 'contract' | 'hasContract' | 'mock'>;

/** `Service/Method`, which a service of any protocol may also serve on its port. */
const GRPC_NAME = /^([\w.]+\.)?[A-Z]\w*\/\w+$/;
const HTTP_NAME = /^[a-z-]+ +\//i;
/** Every gRPC contract has it. */
const ANY_METHOD = 'grpc.health.v1.Health/Check';

const plainGrpc = lazy(() => plainGrpcContract(resolveLimits(undefined)));

/** With no contract, HTTP's faults go by their status, so a word can only be meant for gRPC. */
function isWord(name: Fault['name']): boolean {
  return typeof name === 'string' && !/^\d|^default$/.test(name);
}

/** An operation that would have to write this fault, if that can be told. Throws for a name that the contract lacks. */
function writerOf(name: string | undefined, target: Callee, fault?: Fault): Operation | undefined {
  const { contract, hasContract, mock } = target;
  if (readsGrpc(contract)) return contract.operation((hasContract && name) || ANY_METHOD);
  const isForeign = !contract.operations.some(({ names }) => names.includes(name ?? ''));
  if (name !== undefined && isForeign && !mock && GRPC_NAME.test(name)) return plainGrpc().operation(name);
  if (hasContract) return name === undefined ? undefined : contract.variants(name)[0];
  const mayBeGrpc = !mock && !HTTP_NAME.test(name ?? '');
  return mayBeGrpc && isWord(fault?.name) ? plainGrpc().operation(ANY_METHOD) : undefined;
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
  if (action.kind !== 'fail') return void writerOf(textOf(pattern.operation), target);
  const { fault } = action;
  const isAtFrame = isForFrames(pattern);
  const name = textOf(pattern.operation ?? pattern.stream?.operation);
  const writer = writerOf(name, target, isAtFrame ? { name: fault.name ?? fault.code } : fault);
  if (isAtFrame && writer?.wire.framed === undefined) throw notForFrames(action);
  writer?.wire.prepareFault(fault);
}
