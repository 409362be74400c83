import { claim, Exchange, requestRecord, type Arrival } from '@rehearsal/exchange';
import type { WireRequest } from '@rehearsal/http';
import { altered, FaultyRelay } from './faulty-relay';
import type { Route } from './route';
import { relayStreaming } from './stream-relay';

/** Records a request and passes it on. Nothing is decoded unless a fault has to be chosen. */
export function relay(route: Route, arrival: Arrival): void {
  const { trace, plan, parties, reader } = route;
  const { request, era } = arrival;
  const earlier = claim(trace, request, arrival.incoming.socket);
  const record = requestRecord(parties, request, reader.request, 'pending');
  if (plan.isIdle || era !== trace.era || trace.isLate(request.headers)) {
    return relayStreaming(route, arrival, request, Exchange.begin(trace, record, era, earlier).asRelay());
  }
  // A client of ours knows who it is, even at an address that anybody may use.
  const draft = trace.draft({ ...record, from: record.from ?? earlier?.request.from });
  const treatment = plan.treat(draft);
  if (treatment?.hides) {
    treatment.noteFired(draft);
    return void arrival.outgoing.destroy();
  }
  const sent = treatment ? altered(route, request, draft, treatment) : request;
  const treated = { ...record, headers: sent.headers, raw: sent.body, injected: treatment?.injected };
  const exchange = Exchange.begin(trace, treated, era, earlier).asRelay();
  new FaultyRelay(route, arrival, sent, exchange).run(treatment).catch((error: unknown) => {
    plan.noteError(exchange.request, error);
    exchange.finish('failed');
    arrival.outgoing.destroy();
  });
}

/** Records a call that went straight to the target, a mock, which has it as `seen`. */
export function mirror({ trace, parties, reader }: Route, seen: Exchange, request: WireRequest): void {
  const record = requestRecord(parties, request, reader.request, 'delivered');
  seen.mirrorIn(Exchange.begin(trace, record, trace.era, claim(trace, request)));
}
