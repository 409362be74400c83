import type { Fault } from '@rehearsal/contract';
import type { Era } from '@rehearsal/core';
import { SERVICE_HUNG_UP, streamsOf } from '@rehearsal/exchange';
import { isGrpc } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import type { Break, RequestHead, ServedCall } from '@rehearsal/transport';
import { CALLER_LEFT, type Answer, type Copy } from '../relay/forwarding';
import { Relay } from '../relay/relay';
import { answerWith, faultReply } from '../relay/reply-faults';
import type { Route } from '../route';
import { GrpcReply, TIMED_OUT } from './grpc-reply';
import { GrpcRequest, type RequestListener } from './grpc-request';
import { repeatCall } from './repeat-call';
import { learnFromMock } from './undescribed';

/** With no contract, a head that nothing follows for this long is taken for that of an idle stream. */
const SILENCE = 1000;

export function isGrpcCall({ version, method, headers }: RequestHead): boolean {
  return version === '2' && method === 'POST' && isGrpc(headers);
}

/** A relay for a call whose reply is its closing status, and either side of which may be made of frames. */
export class GrpcRelay extends Relay implements RequestListener {
  declare protected readonly request: GrpcRequest;
  declare protected reply: GrpcReply | undefined;
  #copies: Promise<void> | undefined;
  readonly #openCopies: Promise<void>[] = [];
  #isSilent = false;

  constructor(route: Route, call: ServedCall, era: Era) {
    super(new GrpcRequest(route, call, era));
    this.request.open(this);
    call.onAbort(() => this.#noteCancelled());
  }

  override replied(answer: Answer): void {
    const { request } = this;
    const reply = (this.reply = new GrpcReply(request, answer));
    const { download } = reply;
    if (request.isAnswered) return reply.discard();
    if (request.upload.streams === undefined) learnFromMock(request.exchange, request.upload, this.route);
    answer.upstream.body.once('close', () => request.upload.stop());
    try {
      reply.open(this, this.awaitsReply);
    } catch (error) {
      return this.guard(Promise.reject(error as Error));
    }
    download.onEnd(() => this.#noteEnd(reply, answer));
    if (download.streams === undefined) this.#watchSilence(reply);
    this.onChange();
  }

  override failed(problem: string, how: Break | undefined): void {
    const { request } = this;
    if (request.isAnswered) return;
    if (request.isOverdue) request.exchange.finish('aborted', TIMED_OUT);
    super.failed(problem, how);
    request.upload.stop();
  }

  override deserted(): void {
    const { request, reply } = this;
    if (reply === undefined && request.isWithdrawn) request.giveUp();
    else super.deserted();
    reply?.download.stop();
    // What the caller sent before it cancelled goes first.
    clock.atNextTurn(() => request.upload.stop());
  }

  onChange(): void {
    const { request } = this;
    const { upload } = request;
    if (!upload.isPassing || request.isAnswered || request.awaitsItsMessage) return;
    const { exchange } = request;
    const repliesStream = this.#repliesStream;
    if (upload.streams) exchange.noteDelivered();
    if (repliesStream) this.route.trace.recorder.noteStream(exchange.request);
    const isOpen = upload.end === undefined ? upload.streams === true : repliesStream || this.#isSilent;
    exchange.setIdle(isOpen && this.reply?.download.end === undefined);
    if (!repliesStream || upload.end !== 'whole') return;
    // A stream may never end, so its copies do not wait for that, and nor does a request whose caller has gone.
    if (request.treatment?.copies) this.guard(this.sendCopies());
    if (request.hasCallerLeft) this.#abandon();
  }

  onCut(fault: Fault | undefined): void {
    const { request } = this;
    if (request.isAnswered) return;
    if (fault) answerWith(request, faultReply(request, fault), { outcome: 'delivered', injected: ['fail'] });
    else {
      request.exchange.finish('failed', 'a fault cut its stream');
      request.breakOff();
    }
    this.reply?.download.stop();
    this.forwarding?.cancel();
  }

  protected override sendCopies(): Promise<void> {
    return (this.#copies ??= super.sendCopies().then(async () => void (await Promise.all(this.#openCopies))));
  }

  protected override async repeat(outbound: Copy): Promise<void> {
    const ended = repeatCall(this.request, outbound, this.#repliesStream);
    if (this.#repliesStream) this.#openCopies.push(ended);
    else await ended;
  }

  get #repliesStream(): boolean {
    return this.reply?.download.streams || (streamsOf(this.request.exchange.request)?.response ?? false);
  }

  /** A call that a fault keeps back goes on after its caller has given up, but the trace says so at once. */
  #noteCancelled(): void {
    const { request, reply } = this;
    const isKeptBack = reply ? reply.download.end === 'whole' : request.treatment && !this.forwarding;
    if (request.isAnswered || !isKeptBack) return;
    this.route.trace.recorder.update(request.exchange.request, { outcome: 'aborted', note: CALLER_LEFT });
  }

  #abandon(): void {
    this.deserted();
    this.forwarding?.cancel();
  }

  #watchSilence({ download }: GrpcReply): void {
    const look = (): void => {
      this.#isSilent = download.joined.length === 0;
      this.onChange();
    };
    download.onEnd(clock.after(SILENCE, look, { keepAlive: false }));
  }

  #noteEnd(reply: GrpcReply, { upstream }: Answer): void {
    const { request } = this;
    if (request.isAnswered || request.exchange.isOver) return;
    this.onChange();
    if (!reply.isCutOff) return this.passBack(reply);
    if (request.hasCallerLeft) return this.deserted();
    reply.endWithoutStatus(request.isOverdue ? { outcome: 'aborted', note: TIMED_OUT } : SERVICE_HUNG_UP);
    request.breakOff(upstream.break);
  }
}
