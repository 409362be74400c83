import type { ServerResponse } from 'node:http';
import type { Contract, Fault, Operation, RequestReading } from '@rehearsal/contract';
import {
  formatViolations,
  holdBack,
  noteServed,
  type Era,
  type Limits,
  type Message,
  type Trace,
} from '@rehearsal/core';
import { Exchange, requestRecord, WireReader, type Arrival } from '@rehearsal/exchange';
import { targetBelow, type WireRequest, type WireResponse } from '@rehearsal/http';
import { clock, indent, messageOf } from '@rehearsal/support';
import { writeResponse } from '@rehearsal/transport';
import { answering, type Action, type MockCall } from './compile-reply';
import type { FallbackResponder } from './fallback-responder';
import { FollowUps } from './follow-ups';
import type { MockOptions } from './mock-options';
import { StubSet } from './stub-set';

/** Hears of each request as it is recorded. `earlier` is the exchange of the actor of ours that sent it, if any. */
export type MockObserver = (exchange: Exchange, request: WireRequest, earlier: Exchange | undefined) => void;

export interface MockSettings {
  readonly name: string;
  readonly path: string;
  readonly trace: Trace;
  readonly limits: Limits;
  readonly options: MockOptions;
  readonly observers: ReadonlySet<MockObserver>;
}

const MOST_PROBLEMS = 1000;

/** Answers a mock's requests between two resets, and remembers what went wrong. */
export class MockService {
  readonly stubs: StubSet;
  readonly problems: string[] = [];
  readonly #reader: WireReader;
  readonly #followUps: FollowUps;
  readonly #verifiedIn = new WeakSet<Era>();
  readonly #cancels = new Set<() => void>();
  /** Grows at each stop and reset, so that work begun before can tell. */
  #pauses = 0;

  constructor(
    private readonly settings: MockSettings,
    readonly contract: Contract,
  ) {
    this.stubs = new StubSet(contract, settings.options.fallback === 'sample');
    this.#followUps = new FollowUps(settings.name, settings.options.broker);
    this.#reader = new WireReader(contract, settings.path, settings.limits);
  }

  serve(
    { request, era, outgoing }: Arrival,
    earlier: Exchange | undefined,
    fallback: FallbackResponder,
  ): void {
    const { name, trace, observers } = this.settings;
    const reading = this.#read(request);
    const { from, fromService } = earlier?.request ?? {};
    const parties = { from, fromService, to: name, mocked: true };
    const record = requestRecord(parties, request, this.#reader.request, 'delivered', reading.operation);
    const isLate = era !== trace.era || trace.isLate(request.headers);
    trace.vocabulary.addParty(from, fromService);
    const exchange = Exchange.begin(trace, record, era, earlier);
    exchange.request.remember(reading);
    noteServed(exchange.request);
    if (earlier) noteServed(earlier.request);
    for (const observe of observers) observe(exchange, request, earlier);

    const call = { message: exchange.request, reading };
    const pauses = this.#pauses;
    const perform = (action: Action): void =>
      pauses === this.#pauses ? this.#perform(action, call, exchange, outgoing) : void outgoing.destroy();
    const fail = (error: unknown): void =>
      perform(
        this.#refuse(
          request,
          call,
          `failed on ${describe(call.message)}: ${messageOf(call.message.redactor.error(error))}`,
          'Server',
        ),
      );
    try {
      const action = isLate
        ? this.#decideLate(request, call, fallback)
        : this.#decide(request, call, fallback);
      if (!(action instanceof Promise)) return perform(action);
      this.#keepWaiting(exchange, outgoing);
      const letGo = holdBack(call.message, 'unknown');
      outgoing.once('close', letGo);
      action.then(letGo, letGo);
      action.then(perform).catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  noteProblem(problem: string, request: Message): void {
    const { name, trace } = this.settings;
    const text = trace.redactor.text(`The ${name} mock ${problem}`);
    if (this.problems.length < MOST_PROBLEMS) this.problems.push(text);
    trace.eras.noteProblem(text, request);
  }

  /** Says that its stubs are those of the test that is being verified. */
  noteVerified(): Era {
    const era = this.settings.trace.eras.noteVerified();
    this.#verifiedIn.add(era);
    return era;
  }

  /** Hangs up on the callers that still wait, and starts no more follow-ups. */
  pause(): void {
    this.#pauses++;
    this.#followUps.abandon();
    for (const cancel of this.#cancels) cancel();
    this.#cancels.clear();
  }

  #read(request: WireRequest): RequestReading {
    const { path } = this.settings;
    if (targetBelow(path, request.url) !== undefined) return this.#reader.readRequest(request);
    return { problem: `It serves only ${path}, and the request's path is elsewhere.`, problemStatus: 404 };
  }

  /** A test that was verified still answers for its requests. It has no say in the next, so nothing follows the reply. */
  #decideLate(request: WireRequest, call: MockCall, fallback: FallbackResponder): Action | Promise<Action> {
    const { name, trace } = this.settings;
    const era = trace.eras.ofMessage(call.message);
    const reason = `The ${name} mock was reset after this conversation began.`;
    const gone = this.#fault(request, { reason, status: 410 });
    if (era === undefined || !this.#verifiedIn.has(era)) return answering(gone);
    // A fallback with a memory belongs to the test that is running now.
    const action = this.#decide(request, call, fallback.reset ? { respond: () => gone } : fallback);
    const bare = ({ response }: Action): Action => answering(typeof response === 'string' ? gone : response);
    return action instanceof Promise ? action.then(bare) : bare(action);
  }

  #decide(request: WireRequest, call: MockCall, fallback: FallbackResponder): Action | Promise<Action> {
    const { message, reading } = call;
    const { matched, problem, violations = [], problemStatus, limitError } = reading;
    const { invalidRequests = 'report' } = this.settings.options;
    if (matched === undefined || problem !== undefined) {
      const complaint = `could not read ${describe(message)}: ${problem ?? 'It is for no operation.'}`;
      return this.#refuse(request, call, complaint, 'Client', limitError ? 413 : problemStatus);
    }
    if (violations.length > 0 && invalidRequests !== 'allow') {
      const complaint = `got a request that breaks the contract, ${describe(message)}:\n${formatViolations(violations, message.redactor)}`;
      if (invalidRequests === 'refuse') return this.#refuse(request, call, complaint, 'Client');
      this.noteProblem(complaint, message);
    }
    return this.stubs.take(matched, message)?.(call) ?? this.#fallBack(matched, request, call, fallback);
  }

  #fallBack(
    operation: Operation,
    request: WireRequest,
    call: MockCall,
    fallback: FallbackResponder,
  ): Action | Promise<Action> {
    const url = targetBelow(this.settings.path, request.url) ?? '';
    const response = fallback.respond(operation, call, { ...request, url });
    if (response !== undefined)
      return response instanceof Promise ? response.then(answering) : answering(response);
    const reasons = [this.stubs.explain(operation, call.message), fallback.explain?.(call.message) ?? '']
      .join('\n')
      .trim();
    return this.#refuse(
      request,
      call,
      `has no stub for ${call.message.toString()}\n${indent(reasons)}`,
      'Server',
      501,
    );
  }

  #refuse(request: WireRequest, call: MockCall, complaint: string, code: string, status?: number): Action {
    this.noteProblem(complaint, call.message);
    return answering(
      this.#fault(request, { code, status, reason: `The ${this.settings.name} mock ${complaint}` }),
    );
  }

  #fault(request: WireRequest, fault: Fault): WireResponse {
    // SOAP sets a fault's status by its code; only what never was a SOAP request keeps an HTTP status.
    const keepsStatus = this.contract.protocol === 'rest' || fault.code === 'Client';
    return this.contract.wire.refuse(request, keepsStatus ? fault : { ...fault, status: undefined });
  }

  #perform(action: Action, call: MockCall, exchange: Exchange, outgoing: ServerResponse): void {
    const { response, delay, followUps } = action;
    if (delay > 0) {
      if (!exchange.isOver) this.#keepWaiting(exchange, outgoing, clock.now() + delay);
      return this.#delay(delay, () => this.#perform({ ...action, delay: 0 }, call, exchange, outgoing));
    }
    if (followUps.length > 0) void this.#followUp(action, call, exchange);
    if (exchange.isOver) return;
    if (response === 'silence') return this.#keepWaiting(exchange, outgoing, Infinity);
    if (response === 'hang-up') {
      exchange.finish('failed', 'the mock closed the connection, as its stub says');
      return void outgoing.destroy();
    }
    writeResponse(outgoing, response);
    exchange.recordReply(response, this.#reader.replyTo(call.reading.matched));
    exchange.finish();
  }

  #delay(delay: number, resume: () => void): void {
    const cancel = clock.after(delay, () => {
      this.#cancels.delete(cancel);
      resume();
    });
    this.#cancels.add(cancel);
  }

  #keepWaiting(exchange: Exchange, outgoing: ServerResponse, until = 0): void {
    const letGo = holdBack(exchange.request, until);
    const hangUp = (): void => void outgoing.destroy();
    this.#cancels.add(hangUp);
    outgoing.once('close', () => {
      letGo();
      this.#cancels.delete(hangUp);
      exchange.finish('aborted', 'the connection closed before the reply');
    });
  }

  async #followUp({ followUps }: Action, { message }: MockCall, exchange: Exchange): Promise<void> {
    const land = exchange.linger();
    try {
      await this.#followUps.run({ followUps, delay: 0 }, { message });
    } catch (error) {
      this.noteProblem(
        `failed after answering ${describe(message)}: ${messageOf(message.redactor.error(error))}`,
        message,
      );
    } finally {
      land();
    }
  }
}

function describe({ id, operation, method, url, redactor }: Message): string {
  return `#${id} ${redactor.data(operation ?? `${method ?? ''} ${url ?? ''}`)}`;
}
