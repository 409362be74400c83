import { isForFrames, isForReplies, type MessagePattern } from '@rehearsal/core';
import { UsageError } from '@rehearsal/support';
import { FAULTS_FOR, type FaultAction } from './fault-action';

/** False if the pattern asks for what no frame has. */
export function mayChooseFrames(pattern: MessagePattern): boolean {
  const { kind, method, url } = pattern;
  if (kind === 'request' || isForReplies(pattern) || typeof (method ?? url) === 'string') return false;
  return isForFrames(pattern) || !('stream' in pattern);
}

/** Refuses a fault that no frame can take, and a cut of anything else. */
export function checkFrameFault({ kind }: FaultAction, pattern: MessagePattern): void {
  if (isForFrames(pattern) && !FAULTS_FOR.frame.includes(kind)) {
    const advice =
      kind === 'misroute' ? '' : " For the request that opens a stream, choose { kind: 'request' }.";
    throw new UsageError(
      `"${kind}" is not a fault for frames. Theirs are: ${FAULTS_FOR.frame.join(', ')}.${advice}`,
    );
  }
  if (kind === 'cut' && !mayChooseFrames(pattern)) {
    throw new UsageError(
      'Only a stream can be cut, at one of its frames, and this pattern matches no frame. For a call, use drop() or dropReply().',
    );
  }
}
