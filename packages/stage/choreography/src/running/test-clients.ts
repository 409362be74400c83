import { RSClient, WSClient, type Client } from '@rehearsal/clients';
import { urlAuth } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import type { Route } from './routes';
import type { Stage } from './stage';

/** The clients through which a test calls roles. They record in the run's trace. */
export class TestClients {
  readonly #clients = new Map<Route, Client>();

  constructor(private readonly stage: Stage) {}

  of(route: Route): Client {
    const {
      trace,
      definition,
      services,
      options: { contracts },
    } = this.stage;
    const { contract, hasContract, name: to } = route.target;
    const from = definition.options.tester ?? 'test';
    const address = route.target.mock ? undefined : services.of(route.callee.player)?.node.address;
    const auth = address && urlAuth(address);
    const options = {
      endpoint: route.interceptor.localUrl,
      trace,
      from,
      to,
      auth,
      limits: contracts?.limits,
    };
    const client =
      this.#clients.get(route) ??
      (contract.protocol === 'soap'
        ? new WSClient(contract, options)
        : new RSClient(hasContract ? contract : undefined, options));
    this.#clients.set(route, client);
    return client;
  }

  /** Makes the choreography's set-up calls, but for those to mocked roles. */
  async setUp(): Promise<void> {
    const { definition, routes } = this.stage;
    for (const [index, { call, operation, input = {} }] of (definition.options.setUp ?? []).entries()) {
      const site = definition.site.at('setUp', index);
      for (const callee of definition.cast.calleesNamed(call, (problem) => site.error(problem))) {
        const route = routes.find(callee);
        if (route === undefined || route.target.mock) continue;
        try {
          const reply = await this.of(route).exchange(operation, input);
          if (reply.failed) throw new Error(String(reply));
        } catch (error) {
          const advice = 'If it needs a mocked role, stub that in beforeStart, or pass setUp: false.';
          throw site.error(`the call to "${callee.player?.name}" failed: ${messageOf(error)}\n${advice}`, {
            cause: error,
          });
        }
      }
    }
  }

  forgetCookies(): void {
    for (const client of this.#clients.values()) client.reset();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients.values()].map((client) => client.close()));
  }
}
