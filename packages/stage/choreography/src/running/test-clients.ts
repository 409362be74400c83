import { clientFor, type Client, type ClientOptions } from '@rehearsal/clients';
import { citing } from '@rehearsal/core';
import { urlAuth } from '@rehearsal/http';
import { messageOf } from '@rehearsal/support';
import type { Definition } from '../definition/definition';
import { allDone } from './all-done';
import type { Part } from './part';
import type { Route, Routes } from './routes';
import type { Services } from './services';

/** The clients through which a test calls roles. They record in the run's trace. */
export class TestClients implements Part {
  readonly #clients = new Map<Route, Client>();

  constructor(
    private readonly definition: Definition,
    private readonly routes: Routes,
    private readonly services: Services,
    private readonly shared: Pick<ClientOptions, 'trace' | 'limits'>,
  ) {}

  of(route: Route): Client {
    const client = this.#clients.get(route) ?? this.#create(route);
    this.#clients.set(route, client);
    return client;
  }

  /** Makes the choreography's set-up calls, but for those to mocked roles. */
  async setUp(): Promise<void> {
    const { definition, routes } = this;
    for (const [index, { call, operation, input = {} }] of (definition.options.setUp ?? []).entries()) {
      const site = definition.site.at('setUp', index);
      for (const callee of definition.cast.calleesNamed(call, (problem) => site.error(problem))) {
        const route = routes.find(callee);
        if (route === undefined || route.target.mock) continue;
        try {
          const reply = await this.of(route).exchange(operation, input);
          if (reply.failed) throw citing(new Error(String(reply)), reply);
        } catch (error) {
          const advice = 'If it needs a mocked role, stub that in beforeStart, or pass setUp: false.';
          throw site.error(`the call to "${callee.player?.name}" failed: ${messageOf(error)}\n${advice}`, {
            cause: error,
          });
        }
      }
    }
  }

  /** Forgets their cookies. */
  reset(): void {
    for (const client of this.#clients.values()) client.reset();
  }

  async stop(): Promise<void> {
    await allDone([...this.#clients.values()].map((client) => client.close()));
  }

  #create({ callee, target, interceptor }: Route): Client {
    const { contract, hasContract, mock, name: to } = target;
    const service = mock ? undefined : this.services.of(callee.player);
    const options = {
      ...this.shared,
      endpoint: interceptor.localUrl,
      from: this.definition.tester,
      to,
      auth: service && urlAuth(service.node.address),
      // An interceptor passes a call on in the version of HTTP that it came in.
      http2: service?.plan.player.service.options.http2,
    };
    return clientFor(hasContract ? contract : undefined, options);
  }
}
