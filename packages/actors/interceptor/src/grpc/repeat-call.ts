import { COPY_NOTE, type Headers, type MessageFate } from '@rehearsal/core';
import { streamsOf } from '@rehearsal/exchange';
import { FrameLog, GrpcFraming } from '@rehearsal/frames';
import { NO_BODY, PREFIX_BYTES } from '@rehearsal/http';
import { ANSWERS_A_COPY, CALLER_LEFT, Forwarding, type Answer, type Copy } from '../relay/forwarding';
import { Passage } from '../relay/passage';
import type { GrpcRequest } from './grpc-request';

/**
 * Makes a call again, and records what comes of it. Resolves when it is over.
 * @param repliesStream Whether the first call's replies did.
 */
export function repeatCall(request: GrpcRequest, outbound: Copy, repliesStream: boolean): Promise<void> {
  const { route, call, upload } = request;
  const { limits } = route;
  const { copy } = outbound;
  const recorderOf = (isFromCaller: boolean, headers: Headers, fate: MessageFate) => {
    const log = new FrameLog(copy, isFromCaller, limits);
    const framing = new GrpcFraming(headers, limits.maxBodyBytes);
    return (chunk: Buffer): void => {
      for (const { frame } of framing.split(chunk)) if (frame) log.record(frame, fate);
    };
  };
  if (upload.streams)
    recorderOf(true, call.head.headers, { injected: ['duplicate'], note: COPY_NOTE })(outbound.body);
  return new Promise((resolve) => {
    const failed = (problem: string): void => resolve(copy.finish('failed', problem));
    const replied = ({ head, upstream }: Answer): void => {
      const { status, headers, endsWith } = head;
      const streams = streamsOf(copy.request)?.response ?? repliesStream;
      const download = new Passage(upstream, NaN, streams ? 0 : PREFIX_BYTES + limits.maxBodyBytes);
      if (streams) download.onPiece = recorderOf(false, headers, ANSWERS_A_COPY);
      download.letFlow();
      download.onEnd(() => {
        if (download.end === 'cut-off') return failed('the service hung up before its status');
        const trailers = endsWith === 'head' ? headers : download.trailers;
        const response = { status, headers, body: streams ? NO_BODY : download.kept, trailers };
        copy.recordReply(response, route.reader.replyTo(undefined), ANSWERS_A_COPY);
        resolve(copy.finish());
      });
    };
    const forwarding = new Forwarding(request, outbound, { replied, failed });
    const cancel = (): void => {
      resolve(copy.finish('aborted', CALLER_LEFT));
      forwarding.cancel();
    };
    forwarding.start();
    if (!repliesStream) return;
    // A stream may never end by itself, so its copy lasts no longer than its caller waits.
    copy.setIdle(true);
    if (call.body.destroyed) cancel();
    else call.body.once('close', () => copy.isOver || cancel());
  });
}
