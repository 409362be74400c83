import { isForFrames, isForReplies, type Message, type MessagePattern } from '@rehearsal/core';
import { GRPC_CODES, isGrpc } from '@rehearsal/http';
import { suggest, UsageError } from '@rehearsal/support';
import { FAULTS_FOR, type FaultAction } from './fault-action';
import type { Injection } from './injection';
import { Sabotage } from './sabotage';

/** False if the pattern asks for what no frame has. */
export function mayChooseFrames(pattern: MessagePattern): boolean {
  const { kind, method, url } = pattern;
  if (kind === 'request' || isForReplies(pattern) || typeof (method ?? url) === 'string') return false;
  return isForFrames(pattern) || !('stream' in pattern);
}

/**
 * Whether the frames of the stream that `request` opens can take this fault. A gRPC call can fail at a frame, but only if
 * the pattern asks for frames: otherwise `nth` counts calls, as on any other stream. A sabotage must ask for them too.
 */
export function isForFramesOf(request: Message, injection: Injection): boolean {
  const { action, pattern } = injection;
  if (injection instanceof Sabotage && !isForFrames(pattern)) return false;
  if (action.kind !== 'fail') return FAULTS_FOR.frame.includes(action.kind);
  return isGrpc(request.headers) && (isForFrames(pattern) || pattern.kind === 'event');
}

function statusNamedBy(action: FaultAction): unknown {
  return action.kind === 'fail' ? (action.fault.name ?? action.fault.code) : undefined;
}

/** The error for a fault that these frames cannot take. */
export function notForFrames(action: FaultAction): UsageError {
  const { kind } = action;
  const name = statusNamedBy(action);
  const isSlip = typeof name === 'string' && !GRPC_CODES.some((code) => code === name);
  const sentences = [
    `"${kind}" is not a fault for frames. Theirs are: ${FAULTS_FOR.frame.join(', ')}.`,
    kind !== 'misroute' && "For the request that opens a stream, choose { kind: 'request' }.",
    kind === 'fail' && "Only a gRPC call can fail at a frame, with a status such as 'UNAVAILABLE'.",
    isSlip && suggest(name, GRPC_CODES.slice(1)),
  ];
  return new UsageError(sentences.filter(Boolean).join(' '));
}

/** Refuses a fault that no frame can take, and a cut of anything else. */
export function checkFrameFault(action: FaultAction, pattern: MessagePattern): void {
  const { kind } = action;
  const endsGrpcCall = GRPC_CODES.slice(1).some((code) => code === statusNamedBy(action));
  if (isForFrames(pattern) && !FAULTS_FOR.frame.includes(kind) && !endsGrpcCall) throw notForFrames(action);
  if (kind === 'cut' && !mayChooseFrames(pattern)) {
    throw new UsageError(
      'Only a stream can be cut, at one of its frames, and this pattern matches no frame. For a call, use drop() or dropReply().',
    );
  }
}
