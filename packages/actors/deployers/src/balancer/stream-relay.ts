import type { Readable } from 'node:stream';
import {
  describeConnectionFailure,
  GRPC_TYPE,
  grpcTimeoutOf,
  isEventStream,
  isGrpc,
  NO_BODY,
  statusTrailers,
  textResponse,
} from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import {
  rawHeadersOf,
  REFUSED_STREAM,
  type Break,
  type Outflow,
  type ReceivedHead,
  type ReplyHead,
  type ServedCall,
  type UpstreamCall,
  type UpstreamListener,
} from '@rehearsal/transport';
import type { NodeLine } from './node-line';
import type { PooledNode } from './node-pool';

/** In ms. A gRPC call that is silent for longer, and has no deadline, is taken for an idle stream. */
const LONGEST_SILENCE = 1000;

function pass(from: Readable, to: Outflow): void {
  from.on('data', (chunk: Buffer) => {
    if (to.write(chunk)) return;
    from.pause();
    to.onDrain(() => from.resume());
  });
}

/** Answers for a node that cannot. gRPC's clients know a lost connection as UNAVAILABLE, and may try again. */
export function answerUnavailable(call: ServedCall, status: number, message: string): void {
  if (isGrpc(call.head.headers)) {
    const trailers = statusTrailers({ code: 'UNAVAILABLE', message });
    if (call.hasResponded) call.end(undefined, rawHeadersOf(trailers));
    else call.reply({ status: 200, headers: { 'content-type': GRPC_TYPE }, body: NO_BODY, trailers });
  } else call.reply(textResponse(status, message));
  call.body.resume();
  call.declineBody();
}

/** Carries one HTTP/2 call to a node and back, with its trailers, and passes a cancellation on either way. */
export class StreamRelay implements UpstreamListener {
  readonly #onward: UpstreamCall;
  readonly #isGrpc: boolean;
  #isWork = false;
  #isOpen = true;
  #cancelTimer: (() => void) | undefined;

  constructor(
    private readonly call: ServedCall,
    private readonly node: PooledNode,
    private readonly line: NodeLine,
  ) {
    const onward = (this.#onward = line.send(call.head, this));
    this.#isGrpc = isGrpc(call.head.headers);
    node.openStreams++;
    // Until its request has ended, a gRPC call may be a stream that waits for its caller.
    this.#setWork(!this.#isGrpc);
    pass(call.body, onward);
    call.body.once('end', () => this.#requestEnded());
    call.body.once('close', () => {
      this.#release();
      if (!onward.body.destroyed) onward.abort('close');
    });
  }

  sent(): void {
    // Nothing waits for that.
  }

  informed(head: ReplyHead): void {
    this.call.inform(head);
  }

  replied(head: ReceivedHead): void {
    const { call } = this;
    const onward = this.#onward;
    call.respond(head);
    if (this.#isGrpc) this.#setWork(false);
    else if (isEventStream(head)) this.#release();
    pass(onward.body, call);
    let isOver = false;
    const end = (): void => {
      if (isOver) return;
      isOver = true;
      if (onward.isWhole) call.end(undefined, onward.trailers);
      else this.#brokenOff(onward.break);
    };
    onward.body.once('end', end).once('close', end);
  }

  failed(_error: unknown, how: Break | undefined): void {
    if (this.line.isReached && how !== undefined) this.#brokenOff(how);
    else this.#unavailable();
  }

  declined(): void {
    this.call.declineBody();
  }

  #requestEnded(): void {
    const { call } = this;
    if (!call.isWhole) return;
    this.#onward.end(undefined, call.trailers);
    if (!this.#isGrpc || call.hasResponded || !this.#isOpen) return;
    this.#setWork(true);
    if (grpcTimeoutOf(call.head.headers) === undefined)
      this.#cancelTimer = clock.after(LONGEST_SILENCE, () => this.#setWork(false));
  }

  /** A node that hangs up has not answered, and in plain HTTP no status could say so. */
  #brokenOff(how: Break): void {
    const isLost = typeof how !== 'number' || (this.line.session.destroyed && how !== REFUSED_STREAM);
    if (this.#isGrpc && isLost) this.#unavailable();
    else this.call.abort(how);
  }

  #unavailable(): void {
    answerUnavailable(
      this.call,
      502,
      `The node ${this.node.origin} ${describeConnectionFailure(this.line.failure)}`,
    );
  }

  #setWork(isWork: boolean): void {
    this.#cancelTimer?.();
    this.node.inFlight += Number(isWork) - Number(this.#isWork);
    this.#isWork = isWork;
  }

  #release(): void {
    this.#setWork(false);
    if (this.#isOpen) this.node.openStreams--;
    this.#isOpen = false;
  }
}
