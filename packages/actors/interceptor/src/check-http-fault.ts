import { isForReplies, type MessagePattern } from '@rehearsal/core';
import type { FaultAction } from '@rehearsal/faults';
import { UsageError } from '@rehearsal/support';
import type { Target } from './target';

/** Refuses, where it is written, a fault that could never fire on calls to this target. */
export function checkHttpFault(
  action: FaultAction,
  pattern: MessagePattern,
  target: Pick<Target, 'contract' | 'hasContract'> | undefined,
): void {
  if (action.kind === 'misroute') {
    throw new UsageError('Only an event can be misrouted: an interceptor forwards to its one target.');
  }
  if (action.kind === 'duplicate' && isForReplies(pattern)) {
    throw new UsageError('A reply cannot be duplicated: its caller takes only one. Duplicate the request.');
  }
  const { operation } = pattern;
  if (!target?.hasContract || typeof operation !== 'string') return;
  const [variant] = target.contract.variants(operation);
  if (action.kind === 'fail') variant?.wire.prepareFault(action.fault);
}
