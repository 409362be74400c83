import { Service, type ServiceOptions } from '@rehearsal/core';
import { checkOptionNames, suggest } from '@rehearsal/support';
import { CHOREOGRAPHY_OPTION_NAMES, type ChoreographyOptions } from '../choreography-options';
import type { Callee, Cast, Player } from './cast';
import { readCast } from './read-cast';
import { checkIsToldItsPort, planService, readinessOf, type ServicePlan } from './service-plan';
import type { Site } from './site';
import { parseAddress } from './template';

/** Options that replace a service's own, for one run. `env` is added to its own. */
export type ServiceChanges = Readonly<Record<string, Omit<ServiceOptions, 'name' | 'plays' | 'helps'>>>;

function changed(service: Service, change: ServiceChanges[string]): Service {
  const { command, start, endpoint, env, ready, ...kept } = service.options;
  const runsOtherwise = (change.command ?? change.start ?? change.endpoint) !== undefined;
  const way = runsOtherwise ? {} : { command, start, endpoint };
  const keepsReadiness = (change.start ?? change.endpoint) === undefined;
  const allEnv =
    change.endpoint === undefined && (env ?? change.env) ? { ...env, ...change.env } : change.env;
  return new Service(service.contract, {
    ...kept,
    ...way,
    ...(keepsReadiness && { ready }),
    ...change,
    env: allEnv,
  });
}

/** A choreography's options, with every name resolved and everything checked that can be without starting it. */
export class Definition {
  readonly cast: Cast;
  readonly plans: readonly ServicePlan[];

  constructor(
    readonly options: ChoreographyOptions,
    readonly site: Site,
  ) {
    checkOptionNames('Choreography', options ?? {}, CHOREOGRAPHY_OPTION_NAMES);
    const cast = (this.cast = readCast(options ?? {}, site));
    this.plans = cast.players.map((player) => planService(player, cast));
    for (const plan of this.plans) {
      readinessOf(plan, this.isCalled(plan.player));
      if (this.isCalled(plan.player)) checkIsToldItsPort(plan);
      this.#refuseCycle([plan.player]);
    }
    for (const [name, { url = '' }] of Object.entries(options.brokers ?? {})) {
      parseAddress(url, site.at('brokers', name, 'url'));
    }
    const { setUp = [], tester, network = {} } = options;
    if (!Array.isArray(setUp satisfies object)) throw site.at('setUp').error('expected a list of calls.');
    for (const [index, step] of setUp.entries()) {
      checkOptionNames('A set-up call', step, ['call', 'operation', 'input']);
      cast.calleesNamed(step.call, (problem) => site.at('setUp', index, 'call').error(problem));
    }
    checkOptionNames('network', network, ['host', 'advertisedHost']);
    if (tester !== undefined && !cast.role(tester)) {
      const roles = cast.roles.map(({ name }) => name);
      throw site.at('tester').error(`there is no role "${tester}". ${suggest(tester, roles)}`);
    }
  }

  /** The name under which the test's clients call. */
  get tester(): string {
    return this.options.tester ?? 'test';
  }

  /** Whether it is known to serve HTTP: it has a contract or a path, or somebody is given its address. */
  servesHttp(callee: Callee): boolean {
    const { contract, options } = callee.player?.service ?? {};
    if ((callee.role?.contract ?? contract ?? options?.path ?? options?.endpoint) !== undefined) return true;
    if (callee.role?.options.routes !== undefined) return true;
    return this.plans.some(({ references }) =>
      references.some((to) => to.kind === 'partner' && to.callee === callee),
    );
  }

  isCalled(player: Player): boolean {
    return this.cast.callees.some((callee) => callee.player === player && this.servesHttp(callee));
  }

  with(changes: ServiceChanges): Definition {
    const names = this.cast.players.map(({ name }) => name);
    checkOptionNames('services', changes, names);
    const services = this.cast.players.map(({ name, service }) => {
      const change = Object.hasOwn(changes, name) ? changes[name] : undefined;
      return change ? changed(service, change) : service;
    });
    return new Definition({ ...this.options, services }, this.site);
  }

  #refuseCycle(chain: readonly Player[]): void {
    for (const needed of this.plans.find(({ player }) => player === chain.at(-1))?.needs ?? []) {
      if (!chain.includes(needed)) this.#refuseCycle([...chain, needed]);
      else {
        const names = [...chain.slice(chain.indexOf(needed)), needed].map(({ name }) => name);
        throw needed.site.at('needs').error(`these would wait for each other: ${names.join(' needs ')}.`);
      }
    }
  }
}
