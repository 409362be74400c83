import type { Contract } from '@rehearsal/contract';
import type { Exchange, ExchangeServerSettings } from '@rehearsal/exchange';
import { checkHttpOptions } from './compile-reply';
import { openFallback } from './fallback-responder';
import { HttpService } from './http-service';
import type { CheckedOptions } from './mock-response';
import type { MockSettings } from './mock-settings';
import { mountFastify, type MockArrival } from './mount-fastify';

/** What stands between a mock's server and its stubs for one run. */
export interface Front {
  readonly intake: Pick<ExchangeServerSettings, 'mount' | 'dress' | 'onRequest' | 'grpcIntake'>;
  /** Whether it has answered a request itself, so that `service` is not to. */
  answers?(arrival: MockArrival, service: HttpService, earlier: Exchange | undefined): boolean;
  /** Before the connections are closed. */
  close?(): Promise<void>;
}

/** The parts in which mocks differ that all listen for HTTP. */
export interface Serving {
  /** Refuses what no reply of this protocol can have. */
  checkOptions(options: CheckedOptions): void;
  createService(settings: MockSettings, contract: Contract): HttpService;
  readonly openFallback: typeof openFallback;
  openFront(settings: MockSettings, contract: Contract, serve: (arrival: MockArrival) => void): Front;
}

export const HTTP_SERVING: Serving = {
  checkOptions: checkHttpOptions,
  createService: (settings, contract) => new HttpService(settings, contract),
  openFallback,
  openFront: ({ cors }, _contract, answer) => ({
    intake: {
      dress: (request, response) => cors.dress(request, response),
      mount: (requests, serve) => mountFastify(requests, serve, answer),
    },
  }),
};
