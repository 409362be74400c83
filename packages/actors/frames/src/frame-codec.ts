import type { Content, Limits, Message } from '@rehearsal/core';
import { operationOf } from '@rehearsal/exchange';
import { bodyTooLarge, isGrpc } from '@rehearsal/http';
import { ProtocolError } from '@rehearsal/support';
import { alterFrame, readFrame } from './frame-content';
import type { Frame } from './framing';

/** What the frames that go one way on one stream mean. */
export interface FrameCodec {
  read(frame: Frame): Content;
  /** The frame with its body changed. Throws if that cannot be read or written. */
  alter(frame: Frame, change: (body: unknown) => unknown): Frame;
}

const NO_METHOD = 'It is for no method of the contract.';

/** Its request has the violation. No field can be found in such a frame, so neither can a secret. */
const OF_NO_METHOD: FrameCodec = {
  read: () => ({ problem: NO_METHOD, unread: 'body', isOpaque: true }),
  alter() {
    throw new ProtocolError(NO_METHOD);
  },
};

/** That of the request's operation, if its contract describes frames. */
export function frameCodecOf(request: Message, isFromCaller: boolean, limits: Limits): FrameCodec {
  if (!isGrpc(request.headers)) {
    return {
      read: (frame) => readFrame(frame, limits),
      alter: (frame, change) => alterFrame(frame, limits, change),
    };
  }
  const framed = operationOf(request)?.wire.framed;
  if (framed === undefined) return OF_NO_METHOD;
  const direction = isFromCaller ? 'request' : 'response';
  const { otherNames } = request;
  const read = (frame: Frame): Content => {
    const problem =
      frame.problem ?? (frame.isPartial ? bodyTooLarge(limits.maxBodyBytes).message : undefined);
    if (problem === undefined) return framed.readFrame(direction, frame.payload);
    const violations = framed.isDescribed ? [{ path: '', message: problem }] : [];
    return { otherNames, problem, violations, unread: 'body', isOpaque: true };
  };
  return {
    read,
    alter(frame, change) {
      const { body, problem } = read(frame);
      if (problem !== undefined) throw new ProtocolError(problem);
      return { ...frame, payload: framed.writeFrame(direction, change(body?.value), { validate: false }) };
    },
  };
}
