import type { Contract } from '@rehearsal/contract';
import type { ExchangeServerSettings } from '@rehearsal/exchange';
import { openFallback } from './fallback-responder';
import { HttpService } from './http-service';
import type { MockSettings } from './mock-settings';
import { mountFastify, type MockArrival } from './mount-fastify';

/** A running mock, as its front sees it. */
export interface Backing {
  serve(arrival: MockArrival): void;
  /** The one since the last reset. */
  service(): HttpService;
}

/** What stands between a mock's server and its stubs for one run. */
export interface Front {
  readonly intake: Pick<ExchangeServerSettings, 'mount' | 'dress' | 'onRequest' | 'arrivesEarly'>;
  /** Before the connections are closed. */
  close?(): Promise<void>;
}

/** The parts in which mocks differ that all listen for HTTP. */
export interface Serving {
  createService(settings: MockSettings, contract: Contract): HttpService;
  readonly openFallback: typeof openFallback;
  openFront(settings: MockSettings, contract: Contract, backing: Backing): Front;
}

export const HTTP_SERVING: Serving = {
  createService: (settings, contract) => new HttpService(settings, contract),
  openFallback,
  openFront: ({ cors }, _contract, backing) => ({
    intake: {
      dress: (request, response) => cors.dress(request, response),
      mount: (requests, serve) => mountFastify(requests, serve, (arrival) => backing.serve(arrival)),
    },
  }),
};
