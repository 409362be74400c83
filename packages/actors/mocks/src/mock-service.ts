import type { Contract, Fault, Operation, RequestReading } from '@rehearsal/contract';
import { formatViolations, problemWith, type Era, type Message, type Problem } from '@rehearsal/core';
import { Exchange, requestRecord, WireReader } from '@rehearsal/exchange';
import { targetBelow, type WireRequest, type WireResponse } from '@rehearsal/http';
import { formatValue, indent, messageOf } from '@rehearsal/support';
import { checkAction } from './check-action';
import { answering, type Action } from './compile-reply';
import { announcedMethod, PREFLIGHT_REPLY, withoutCors } from './cors';
import type { FallbackResponder } from './fallback-responder';
import { describeRequest } from './mock-request';
import type { MockSettings } from './mock-settings';
import type { MockArrival } from './mount-fastify';
import { Performer, type OpenCall } from './performer';
import { StreamReply } from './streams/stream-reply';
import { StubSet } from './stub-set';

const MOST_PROBLEMS = 1000;

type Decision = Action | Promise<Action>;

function changed<Given>(given: Given | Promise<Given>, change: (given: Given) => Action): Decision {
  return given instanceof Promise ? given.then(change) : change(given);
}

/** Decides how to answer a mock's requests between two resets, and remembers what went wrong. */
export class MockService {
  readonly stubs: StubSet;
  readonly problems: Problem[] = [];
  readonly #reader: WireReader;
  readonly #performer: Performer;
  readonly #verifiedIn = new WeakSet<Era>();

  constructor(
    private readonly settings: MockSettings,
    readonly contract: Contract,
  ) {
    this.stubs = new StubSet(contract, settings.options.fallback === 'sample');
    this.#reader = new WireReader(contract, settings.path, settings.limits);
    this.#performer = new Performer(settings, this.#reader, (...problem) => this.noteProblem(...problem));
  }

  /** @param era The one that the request belongs to. */
  serve(arrival: MockArrival, era: Era, earlier: Exchange | undefined, fallback: FallbackResponder): void {
    const { name, trace, observers } = this.settings;
    const { request } = arrival;
    const performer = this.#performer;
    const reading = this.#read(request, fallback);
    const { from, fromService } = earlier?.request ?? {};
    const parties = { from, fromService, to: name, mocked: true };
    const record = requestRecord(parties, request, this.#reader.request, 'delivered', reading.operation);
    trace.vocabulary.addParty(from, fromService);
    const exchange = Exchange.begin(trace, record, era, earlier, arrival.unfinished);
    const message = exchange.request;
    message.remember(reading);
    message.noteServed();
    earlier?.request.noteServed();
    for (const observe of observers) observe(exchange, request, earlier);

    const call = { message, reading, arrival, exchange, period: performer.period };
    const fail = (error: unknown): void => {
      const complaint = `failed on ${describeRequest(message)}: ${messageOf(message.redactor.error(error))}`;
      performer.perform(this.#refuse(call, complaint, 'Server'), call);
    };
    try {
      const action = era.isOver ? this.#decideLate(call, fallback) : this.#decide(call, fallback);
      if (!(action instanceof Promise)) return performer.perform(checkAction(action, call), call);
      action
        .finally(performer.keepWaiting(call, 'unknown'))
        .then((decided) => performer.perform(checkAction(decided, call), call))
        .catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  noteProblem(complaint: string, request: Message): void {
    const { name, trace } = this.settings;
    const problem = problemWith(request, trace.redactor.text(`The ${name} mock ${complaint}`));
    if (this.problems.length < MOST_PROBLEMS) this.problems.push(problem);
    trace.eras.noteProblem(problem, request);
  }

  /** Says that its stubs are those of the test that is being verified. */
  noteVerified(): Era {
    const era = this.settings.trace.eras.noteVerified();
    this.#verifiedIn.add(era);
    return era;
  }

  pause(): void {
    this.#performer.pause();
  }

  #read(request: WireRequest, fallback: FallbackResponder): RequestReading {
    const reading = this.#readAs(request.method, request);
    if (request.method === 'HEAD') {
      const isServed = ({ matched }: RequestReading): boolean =>
        matched !== undefined && (this.stubs.has(matched) || fallback.knows?.(matched) === true);
      if (isServed(reading)) return reading;
      const asGet = this.#readAs('GET', request);
      return isServed(asGet) || (asGet.matched && !reading.matched) ? asGet : reading;
    }
    if (announcedMethod(request) === undefined) return reading;
    // A browser leaves out the credentials and headers that the contract may ask for.
    if (reading.matched && reading.problem === undefined) return { ...reading, violations: [] };
    return { operation: `OPTIONS ${this.#below(request).split('?')[0] || '/'}` };
  }

  #readAs(method: string, request: WireRequest): RequestReading {
    const { path } = this.settings;
    if (targetBelow(path, request.url) === undefined)
      return { problem: `It serves only ${path}, and the request's path is elsewhere.`, problemStatus: 404 };
    return this.#reader.readRequest(method === request.method ? request : { ...request, method });
  }

  #below({ url }: WireRequest): string {
    return targetBelow(this.settings.path, url) ?? url;
  }

  /** A test that was verified still answers for its requests. It has no say in the next, so nothing follows the reply. */
  #decideLate(call: OpenCall, fallback: FallbackResponder): Decision {
    const { name, trace } = this.settings;
    const era = trace.eras.ofMessage(call.message);
    const reason = `The ${name} mock was reset after this conversation began.`;
    const gone = this.#fault(call, { reason, suggestedStatus: 410 });
    if (era === undefined || !this.#verifiedIn.has(era)) return answering(gone);
    // A fallback with a memory belongs to the test that is running now.
    const action = this.#decide(call, fallback.reset ? { respond: () => gone } : fallback);
    return changed(action, ({ response, isFinal }) =>
      typeof response === 'string' || response instanceof StreamReply
        ? answering(gone)
        : answering(response, isFinal),
    );
  }

  #decide(call: OpenCall, fallback: FallbackResponder): Decision {
    const { message, reading, arrival } = call;
    if (announcedMethod(arrival.request) !== undefined) return this.#decidePreflight(call, fallback);
    if (this.settings.cors.barsSocket(arrival.request)) return this.#refusePage(call);
    const { matched, problem, violations = [], problemStatus, limitError } = reading;
    const { invalidRequests = 'report' } = this.settings.options;
    if (matched === undefined || problem !== undefined) {
      const complaint = `could not read ${describeRequest(message)}: ${problem ?? 'It is for no operation.'}`;
      return this.#refuse(call, complaint, 'Client', limitError ? 413 : problemStatus);
    }
    if (violations.length > 0 && invalidRequests !== 'allow') {
      const complaint = `got a request that breaks the contract, ${describeRequest(message)}:\n${formatViolations(violations, message.redactor)}`;
      if (invalidRequests === 'refuse') return this.#refuse(call, complaint, 'Client');
      this.noteProblem(complaint, message);
    }
    return (
      (arrival.request.method === 'HEAD' && matched.method !== 'HEAD'
        ? this.stubs.preview(matched, call)
        : this.stubs.answer(matched, call)) ??
      this.#fallBack(matched, call, fallback) ??
      this.#refuseUnstubbed(matched, call, fallback)
    );
  }

  #decidePreflight(call: OpenCall, fallback: FallbackResponder): Decision {
    const { request } = call.arrival;
    const { matched } = call.reading;
    const stubbed = matched && this.stubs.answer(matched, call);
    if (stubbed) return changed(stubbed, (action) => ({ ...action, isFinal: true }));
    // Whether a page may call a real service is for that service to say.
    const announced = fallback.isLive && this.#readAs(announcedMethod(request) ?? '', request).matched;
    const isOurs = announced ? this.stubs.has(announced) : !this.settings.hasContract;
    const operation = isOurs ? undefined : announced || matched;
    if (!(operation && fallback.isLive) && !this.settings.cors.allows(request)) return this.#refusePage(call);
    return (operation && this.#fallBack(operation, call, fallback)) ?? answering(PREFLIGHT_REPLY);
  }

  #fallBack(operation: Operation, call: OpenCall, fallback: FallbackResponder): Decision | undefined {
    const { request } = call.arrival;
    const response = fallback.respond(operation, call, { ...request, url: this.#below(request) });
    if (response instanceof StreamReply) return { response, delay: 0, followUps: [] };
    const needsOurs = !fallback.isLive && this.settings.cors.allows(request);
    return (
      response && changed(response, (one) => answering(needsOurs ? withoutCors(one) : one, fallback.isLive))
    );
  }

  #refusePage(call: OpenCall): Action {
    const origin = formatValue(call.arrival.request.headers.origin);
    const complaint = `refused a page from ${origin}. To let it call, list that origin in cors.`;
    return this.#refuse(call, complaint, 'Client', 403);
  }

  #refuseUnstubbed(operation: Operation, call: OpenCall, fallback: FallbackResponder): Action {
    const { message } = call;
    const reasons = [this.stubs.explain(operation, message), fallback.explain?.(message) ?? ''].join('\n');
    return this.#refuse(
      call,
      `has no stub for ${message.toString()}\n${indent(reasons.trim())}`,
      'Server',
      501,
    );
  }

  #refuse(call: OpenCall, complaint: string, code: string, suggestedStatus?: number): Action {
    this.noteProblem(complaint, call.message);
    const reason = `The ${this.settings.name} mock ${complaint}`;
    return answering(this.#fault(call, { code, suggestedStatus, reason }));
  }

  #fault({ arrival }: OpenCall, fault: Fault): WireResponse {
    return this.contract.wire.refuse(arrival.request, fault);
  }
}
