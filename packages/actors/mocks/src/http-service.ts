import type { Contract, Fault, Operation, RequestReading } from '@rehearsal/contract';
import type { Era, Message } from '@rehearsal/core';
import { Exchange, requestRecord, WireReader } from '@rehearsal/exchange';
import { targetBelow, type WireRequest, type WireResponse } from '@rehearsal/http';
import { formatValue } from '@rehearsal/support';
import { checkAction } from './check-action';
import {
  answering,
  callStubs,
  compileHttpReply,
  type Action,
  type MockCall,
  type ReplyCompiler,
} from './compile-reply';
import { announcedMethod, PREFLIGHT_REPLY, withoutCors } from './cors';
import type { FallbackResponder } from './fallback-responder';
import { describeRequest } from './mock-request';
import type { StubSpec } from './mock-response';
import { failedOn, MockService, noStubFor } from './mock-service';
import type { MockSettings } from './mock-settings';
import type { MockArrival } from './mount-fastify';
import { Performer, type OpenCall } from './performer';
import { StreamedReply } from './streams/streamed-reply';
import { StubSet } from './stub-set';

type Decision = Action | Promise<Action>;

function changed<Given>(given: Given | Promise<Given>, change: (given: Given) => Action): Decision {
  return given instanceof Promise ? given.then(change) : change(given);
}

/** Decides how to answer a mock's requests between two resets. */
export class HttpService extends MockService<MockSettings> {
  protected readonly stubs: StubSet<Operation, MockCall, Action>;
  protected readonly reader: WireReader;
  readonly #performer: Performer;

  constructor(
    settings: MockSettings,
    readonly contract: Contract,
    compileReply: ReplyCompiler = compileHttpReply,
  ) {
    super(settings);
    this.stubs = new StubSet(callStubs(contract, settings.options.fallback === 'sample', compileReply));
    this.reader = new WireReader(contract, settings.path, settings.limits);
    this.#performer = this.createPerformer();
  }

  addStub(name: string, spec: StubSpec): void {
    this.stubs.add(name, spec);
  }

  /** Whether the mock answers the calls of this name by itself, and records none. */
  overlooks?(operation: string): boolean;

  unusedStubs(): string[] {
    return this.stubs.unused(this.settings.trace.redactor);
  }

  /** @param era The one that the request belongs to. */
  serve(arrival: MockArrival, era: Era, earlier: Exchange | undefined, fallback: FallbackResponder): void {
    const { name, trace, observers } = this.settings;
    const { request } = arrival;
    const performer = this.#performer;
    const reading = this.read(arrival, fallback);
    const { from, fromService } = earlier?.request ?? {};
    const parties = { from, fromService, to: name, mocked: true };
    const record = requestRecord(parties, request, this.reader.request, 'delivered', reading.operation);
    trace.vocabulary.addParty(from, fromService);
    const exchange = Exchange.begin(trace, record, era, earlier, arrival.unfinished);
    const message = exchange.request;
    message.remember(reading);
    message.noteServed();
    earlier?.request.noteServed();
    for (const observe of observers) observe(exchange, request, earlier);

    const call = performer.open({ message, reading, arrival, exchange, period: performer.period });
    const fail = (error: unknown): void => {
      performer.perform(this.#refuse(call, failedOn(message, error), 'Server'), call);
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

  override pause(): void {
    super.pause();
    this.#performer.pause();
  }

  protected createPerformer(): Performer {
    return new Performer(this.settings, this.reader, this.followUps, (...problem) =>
      this.noteProblem(...problem),
    );
  }

  protected read({ request }: MockArrival, fallback: FallbackResponder): RequestReading {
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
    return this.reader.readRequest(method === request.method ? request : { ...request, method });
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
    if (!this.wasVerifiedIn(era)) return answering(gone);
    // A fallback with a memory belongs to the test that is running now.
    const action = this.#decide(call, fallback.reset ? { respond: () => gone } : fallback);
    return changed(action, ({ response, isFinal }) =>
      typeof response === 'string' || response instanceof StreamedReply
        ? answering(gone)
        : answering(response, isFinal),
    );
  }

  #decide(call: OpenCall, fallback: FallbackResponder): Decision {
    const { message, reading, arrival } = call;
    if (announcedMethod(arrival.request) !== undefined) return this.#decidePreflight(call, fallback);
    if (this.settings.cors.barsSocket(arrival.request)) return this.#refusePage(call);
    const { matched, problem, violations = [], problemStatus, limitError } = reading;
    if (matched === undefined || problem !== undefined) {
      const complaint = `could not read ${describeRequest(message)}: ${problem ?? 'It is for no operation.'}`;
      return this.#refuse(call, complaint, 'Client', limitError ? 413 : problemStatus);
    }
    const objection = this.objection(message, violations);
    if (objection !== undefined) return this.#refuse(call, objection, 'Client');
    const ofType = this.#ofEventType(matched, message);
    return (
      (ofType && this.stubs.answer(ofType, call)) ??
      (arrival.request.method === 'HEAD' && matched.method !== 'HEAD'
        ? this.stubs.preview(matched, call)
        : this.stubs.answer(matched, call)) ??
      this.#fallBack(matched, call, fallback) ??
      this.#refuseUnstubbed(matched, call, fallback)
    );
  }

  /** What the stubs for a CloudEvent's type serve. They come before those of the call that carries it. */
  #ofEventType(carrier: Operation, { operation: type }: Message): Operation | undefined {
    if (type === carrier.name) return undefined;
    return [...this.stubs.targets].find(
      ({ name, route = carrier.route }) => name === type && route === carrier.route,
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
    if (response instanceof StreamedReply) return { response, delay: 0, followUps: [] };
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
    const reasons = [
      this.stubs.explain(this.#ofEventType(operation, message) ?? operation, operation.name, message),
      fallback.explain?.(message) ?? '',
    ].join('\n');
    return this.#refuse(call, noStubFor(message, reasons), 'Server', 501);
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
