import type { FramedWire } from '@rehearsal/contract';
import type { Item, Limits, Violation } from '@rehearsal/core';
import { GrpcFraming, type Frame, type FrameLog } from '@rehearsal/frames';
import {
  bodyTooLarge,
  grpcCodingOf,
  isGrpcCoding,
  messageSizeAt,
  PREFIX_BYTES,
  type GrpcCode,
} from '@rehearsal/http';
import type { ServedCall } from '@rehearsal/transport';
import type { ReceivedFrame } from './inbox';

export interface FrameListener {
  readonly logs: readonly FrameLog[];
  /** Once it is, the rest is passed over. */
  isOver(): boolean;
  onFrame(frame: ReceivedFrame, violations: readonly Violation[]): void;
  onUnreadable(code: GrpcCode, problem: string): void;
  /** The caller has sent its last frame. */
  onEnd(): void;
}

/** Reads, records and checks what the caller of a gRPC method streams. */
export function readFrames(
  call: ServedCall,
  wire: FramedWire,
  limits: Limits,
  listener: FrameListener,
): void {
  const { headers } = call.head;
  const { maxBodyBytes } = limits;
  const framing = new GrpcFraming(headers, maxBodyBytes);
  const coding = grpcCodingOf(headers);
  const take = (frame: Frame): void => {
    const { payload, isPartial, isCompressed } = frame;
    for (const log of listener.logs) log.record(frame);
    if (isPartial) return listener.onUnreadable('RESOURCE_EXHAUSTED', bodyTooLarge(maxBodyBytes).message);
    const isUnsupported = isCompressed && coding !== undefined && !isGrpcCoding(coding);
    if (frame.problem)
      return listener.onUnreadable(isUnsupported ? 'UNIMPLEMENTED' : 'INTERNAL', frame.problem);
    const { body, problem, limitError, violations = [] } = wire.readFrame('request', payload);
    if (problem === undefined) listener.onFrame({ payload, body: body as Item }, violations);
    else listener.onUnreadable(limitError ? 'RESOURCE_EXHAUSTED' : 'INTERNAL', problem);
  };
  let isAtPrefix = true;
  call.body.on('data', (chunk: Buffer) => {
    for (const { bytes, frame } of listener.isOver() ? [] : framing.split(chunk)) {
      if (frame) take(frame);
      else if (isAtPrefix && (messageSizeAt(bytes) ?? 0) > PREFIX_BYTES + maxBodyBytes)
        take({ payload: bytes.subarray(PREFIX_BYTES), isBinary: true, isPartial: true });
      if (listener.isOver()) return;
      isAtPrefix = frame !== undefined;
    }
  });
  const finish = (): void => {
    if (listener.isOver() || !call.isWhole) return;
    if (!framing.isInsideFrame) return listener.onEnd();
    for (const log of listener.logs) log.recordUnfinished();
    listener.onUnreadable('INTERNAL', 'The stream ended in the middle of it.');
  };
  // grpc-js ends its stream in good order just before it cancels, and a part must not be taken for the whole.
  call.body.on('end', () => void (listener.isOver() || call.connection.catchUp().then(finish)));
}
