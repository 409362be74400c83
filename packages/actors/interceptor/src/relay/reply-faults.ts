import type { Fault, RequestReading } from '@rehearsal/contract';
import type { Message, MessageFate } from '@rehearsal/core';
import { inEnvelopeOf, operationOf } from '@rehearsal/exchange';
import type { Treatment } from '@rehearsal/faults';
import type { WireMessage, WireResponse } from '@rehearsal/http';
import type { Route } from '../route';
import { CALLER_LEFT } from './forwarding';
import type { Reply } from './relayed-reply';
import type { RelayedRequest } from './relayed-request';

/**
 * The message with its body altered. If that cannot be done it goes on unchanged, and `verify()` says why.
 * @param whole The message, or why it is not to be had whole.
 */
export function altered<Wire extends WireMessage>(
  route: Route,
  whole: Wire | string,
  draft: Message,
  treatment: Treatment,
): Wire | undefined {
  try {
    if (typeof whole === 'string') throw new Error(whole);
    const value = inEnvelopeOf(draft, treatment.altered(draft.body?.value));
    return route.reader
      .contractFor(draft.opener.headers)
      .wire.withBody(whole, operationOf(draft.opener), value);
  } catch (error) {
    route.plan.noteError(draft, error);
    return undefined;
  }
}

/** The reply with which a `fail` fault answers. */
export function faultReply(request: RelayedRequest, fault: Fault): WireResponse {
  const { route, call, upload, exchange } = request;
  const reading = exchange.request.content as RequestReading;
  const whole = fault.name === undefined ? { reason: 'A fault injected by the test.', ...fault } : fault;
  try {
    if (reading.matched) return request.fitted(reading.matched.wire.prepareFault(whole)(reading));
  } catch (error) {
    route.plan.noteError(exchange.request, error);
  }
  const { wire } = route.reader.contractFor(call.head.headers);
  return request.fitted(wire.refuse({ ...call.head, body: upload.joined }, whole));
}

/** Answers in the service's place. */
export function answerWith(request: RelayedRequest, response: WireResponse, fate: MessageFate): void {
  const { route, upload, exchange } = request;
  const left = request.hasCallerLeft ? ({ outcome: 'aborted', note: CALLER_LEFT } as const) : undefined;
  const reply = exchange.recordReply(response, route.reader.replyTo(undefined), { ...fate, ...left });
  request.answer(response);
  upload.letFlow();
  route.plan.notePassed(reply);
  exchange.finish();
}

export function hangUp(request: RelayedRequest, note?: string): void {
  request.exchange.finish('dropped', note);
  request.breakOff();
}

/** Applies whatever faults choose a reply that has been gathered, and passes it on if they let it. */
export async function treatReply(request: RelayedRequest, reply: Reply): Promise<void> {
  const { route, exchange } = request;
  const { recorder } = route.trace;
  const draft = recorder.draft(reply.draft);
  const treatment = recorder.holds(exchange.request) && !reply.isCutOff ? route.plan.treat(draft) : undefined;
  if (treatment === undefined) return reply.pass();
  const failure = treatment.fault && faultReply(request, treatment.fault);
  const changed = treatment.alters && !failure ? altered(route, reply.whole, draft, treatment) : undefined;
  if (changed) reply.replaceBy(changed);
  if (failure) reply.discard();
  const record = (fate: MessageFate): Message =>
    failure ? exchange.recordReply(failure, route.reader.replyTo(undefined), fate) : reply.record(fate);
  const goesOn = await treatment.begin(record({ outcome: 'pending', injected: treatment.injected }));
  if (!goesOn || treatment.drops || treatment.dropsReply) {
    record({ outcome: 'dropped' });
    reply.discard();
    hangUp(request);
  } else if (failure) answerWith(request, failure, { outcome: 'delivered' });
  else reply.pass({ outcome: 'delivered' });
}
