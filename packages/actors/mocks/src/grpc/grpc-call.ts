import type { FramedWire } from '@rehearsal/contract';
import { faultOf } from '@rehearsal/contracts';
import { holdBack, Period, type Headers, type Message, type Outcome, type Violation } from '@rehearsal/core';
import type { WireReader } from '@rehearsal/exchange';
import { FrameLog } from '@rehearsal/frames';
import { grpcCodingOf, isGrpcCoding, prefixed, type GrpcCode, type WireResponse } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { rawHeadersOf } from '@rehearsal/transport';
import { describeRequest } from '../mock-request';
import { failedOn } from '../mock-service';
import type { MockSettings } from '../mock-settings';
import type { OpenCall } from '../performer';
import { recordersOf } from '../recorders';
import { Inbox } from './inbox';
import { readFrames } from './read-frames';
import { watchCaller } from './watch-caller';

/** Keeps what `verify()` will report. */
export interface Judge {
  readonly noteProblem: (complaint: string, request: Message) => void;
  /** The complaint with which a frame that breaks the contract is refused, if it is. */
  readonly objection: (request: Message, violations: readonly Violation[]) => string | undefined;
}

/** A gRPC call that is not answered as soon as it has come: its frames, its deadline and its end. */
export class GrpcCall {
  /** Over once the call is, for whatever reason. */
  readonly life = new Period();
  readonly inbox: Inbox;
  /** Set while the caller can take no more frames. */
  room: Promise<void> | undefined;
  isResting = false;
  #head: Headers | undefined;
  #sent: FrameLog[] | undefined;

  constructor(
    readonly open: OpenCall,
    private readonly settings: MockSettings,
    private readonly reader: WireReader,
    private readonly judge: Judge,
  ) {
    const { arrival, period, reading } = open;
    const { life } = this;
    this.inbox = new Inbox(arrival.call.body);
    const wire = reading.matched?.wire.framed;
    if (arrival.isHeadAlone && wire) this.#listen(wire);
    else this.inbox.end();
    watchCaller(arrival.call, life, {
      onGone: (note) => {
        if (life.isOver) return;
        this.inbox.breakOff('CANCELLED', note);
        this.#close('aborted', note);
      },
      onDeadline: (note) => {
        this.inbox.breakOff('DEADLINE_EXCEEDED', note);
        this.#giveUp('DEADLINE_EXCEEDED', 'The deadline has passed.', note);
      },
    });
    const wasReset = (): void =>
      this.#giveUp(
        'UNAVAILABLE',
        `The ${settings.name} mock was reset or stopped.`,
        'the mock was reset or stopped',
      );
    life.onClose(period.onClose(wasReset));
    life.onClose(() => this.inbox.end());
  }

  /** From now on the call is in flight only while something is expected of it. */
  rest(): void {
    this.isResting = true;
    this.open.exchange.setIdle(true);
  }

  /** Keeps the call in flight until the result is called, or the call is over. */
  expect(until: number | 'unknown'): () => void {
    const { exchange } = this.open;
    const wait = new Period();
    wait.onClose(exchange.linger());
    wait.onClose(holdBack(exchange.request, until));
    wait.onClose(this.life.onClose(() => wait.close()));
    return () => wait.close();
  }

  /** Like `expect`, from when the caller has no more to send. */
  expectReply(until: number | 'unknown'): () => void {
    if (this.inbox.hasEnded) return this.expect(until);
    const wait = new Period();
    void this.inbox.ended.then(() => wait.isOver || wait.onClose(this.expect(until)));
    return () => wait.close();
  }

  /** Before a status that does not wait for the caller's end, so that what it has sent is recorded and checked. */
  async catchUp(): Promise<void> {
    await this.open.arrival.call.connection.catchUp().finally(this.expect('unknown'));
  }

  /** Does nothing the second time. */
  sendHead(headers: Headers): void {
    if (this.#head || this.life.isOver) return;
    this.#head = headers;
    this.open.arrival.call.respond({ status: 200, rawHeaders: rawHeadersOf(headers) });
  }

  /** After the head. A sender waits for `room` before it goes on. */
  sendFrame(payload: Buffer): void {
    if (this.life.isOver) return;
    const { call } = this.open.arrival;
    const coding = grpcCodingOf(this.#head ?? {});
    const hasRoom = call.write(prefixed(payload, isGrpcCoding(coding) ? coding : undefined));
    for (const log of (this.#sent ??= this.#logs(false))) log.record({ payload, isBinary: true });
    if (hasRoom || this.room) return;
    this.room = new Promise((resolve) => call.onDrain(() => resolve((this.room = undefined))));
  }

  /** Ends the call. Its headers count only if no head has gone. */
  reply(response: WireResponse): void {
    if (this.life.isOver) return;
    const { exchange, reading } = this.open;
    this.#end(response);
    const sent = this.#head ? { ...response, headers: this.#head } : response;
    exchange.recordReply(sent, this.reader.replyTo(reading.matched));
    exchange.finish();
    this.life.close();
  }

  /** Ends this call alone, with HTTP/2's `code` and no status. */
  breakOff(code: number): void {
    this.open.arrival.call.abort(code);
    this.#close('failed', 'the service broke its stream off');
  }

  hangUp(): void {
    const { connection } = this.open.arrival.call;
    this.#close('failed', 'the mock closed the connection, as its stub says');
    // Node takes two turns to send what it has been given.
    void clock.nextTurn().then(() => clock.atNextTurn(() => connection.dismiss('close')));
  }

  /** A stub's work has thrown. A status that another service gave it is passed on. */
  fail(
    error: unknown,
    ending?: { readonly headers?: Headers | undefined; readonly trailers?: Headers | undefined },
  ): void {
    const { message, reading, period } = this.open;
    const fault = faultOf(error);
    if (this.life.isOver) {
      // A caller that has left is no excuse for a function whose assertion fails.
      if (fault === undefined && !period.isOver) this.judge.noteProblem(failedOn(message, error), message);
      return;
    }
    if (fault === undefined || reading.matched === undefined)
      return this.refuse('INTERNAL', failedOn(message, error));
    try {
      this.reply(reading.matched.wire.prepareFault(fault, ending)(reading));
    } catch (cause) {
      this.refuse('INTERNAL', failedOn(message, cause));
    }
  }

  /** Ends the call with a complaint, which `verify()` repeats. */
  refuse(code: GrpcCode, complaint: string): void {
    if (this.life.isOver) return;
    this.judge.noteProblem(complaint, this.open.message);
    this.inbox.breakOff(code, 'the mock refused the call');
    this.reply(this.#status(code, `The ${this.settings.name} mock ${complaint}`));
  }

  #listen(wire: FramedWire): void {
    const { arrival, message } = this.open;
    this.rest();
    readFrames(arrival.call, wire, this.settings.limits, {
      logs: this.#logs(true),
      isOver: () => this.life.isOver,
      onFrame: (frame, violations) => {
        const objection = this.judge.objection(message, violations);
        if (objection === undefined) this.inbox.add(frame);
        else this.refuse('INVALID_ARGUMENT', objection);
      },
      onUnreadable: (code, problem) =>
        this.refuse(code, `could not read a frame of ${describeRequest(message)}: ${problem}`),
      onEnd: () => this.inbox.end(),
    });
  }

  #logs(isFromCaller: boolean): FrameLog[] {
    return recordersOf(this.open.exchange).map(
      (one) => new FrameLog(one, isFromCaller, this.settings.limits),
    );
  }

  #status(name: GrpcCode, reason: string): WireResponse {
    return this.reader.contract.wire.refuse(this.open.arrival.request, { name, reason });
  }

  #end(response: WireResponse): void {
    const { call } = this.open.arrival;
    if (this.#head) call.end(response.body, rawHeadersOf(response.trailers ?? {}));
    else call.reply(response);
    if (!this.inbox.hasEnded) call.declineBody();
  }

  /** The status is for the caller alone: the service has given no reply. */
  #giveUp(code: GrpcCode, reason: string, note: string): void {
    if (this.life.isOver) return;
    this.open.exchange.noteLost();
    this.#end(this.#status(code, reason));
    this.#close('aborted', note);
  }

  #close(outcome: Outcome, note: string): void {
    if (this.life.isOver) return;
    this.open.exchange.finish(outcome, note);
    this.inbox.clear();
    this.life.close();
  }
}
