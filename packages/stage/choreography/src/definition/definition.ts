import { checkOptionNames, suggest } from '@rehearsal/support';
import { CHOREOGRAPHY_OPTION_NAMES, type ChoreographyOptions } from '../choreography-options';
import type { Callee, Cast, Player } from './cast';
import { changedDependency, changedService, type CastChanges } from './changes';
import { checkCompose } from './check-compose';
import { readFixedAddresses, type FixedAddress } from './fixed-address';
import { readCast } from './read-cast';
import { brokerUrl, planServers, type ServerPlan } from './server-plan';
import { checkIsToldItsPort, planService, readinessOf, type ServicePlan } from './service-plan';
import type { Site } from './site';

/** A choreography's options, with every name resolved and everything checked that can be without starting it. */
export class Definition {
  readonly cast: Cast;
  readonly plans: readonly ServicePlan[];
  /** The dependencies, and the brokers that the run starts. */
  readonly servers: readonly ServerPlan[];
  readonly addresses: readonly FixedAddress[];

  constructor(
    readonly options: ChoreographyOptions,
    readonly site: Site,
  ) {
    checkOptionNames('Choreography', options ?? {}, CHOREOGRAPHY_OPTION_NAMES);
    const cast = (this.cast = readCast(options ?? {}, site));
    this.addresses = readFixedAddresses(options, cast, site);
    this.servers = planServers(options, this.addresses, site);
    this.plans = cast.players.map((player) => planService(player, cast));
    for (const plan of this.plans) {
      readinessOf(plan, this.isCalled(plan.player));
      if (this.isCalled(plan.player)) checkIsToldItsPort(plan);
      this.#refuseCycle([plan.player]);
    }
    for (const [name, broker] of Object.entries(options.brokers ?? {}))
      brokerUrl(broker, site.at('brokers', name));
    checkCompose(options, cast, this.servers, site);
    const { setUp = [], tester, network = {} } = options;
    if (!Array.isArray(setUp satisfies object)) throw site.at('setUp').error('expected a list of calls.');
    for (const [index, step] of setUp.entries()) {
      checkOptionNames('A set-up call', step, ['call', 'operation', 'input']);
      cast.calleesNamed(step.call, (problem) => site.at('setUp', index, 'call').error(problem));
    }
    checkOptionNames('network', network, ['host', 'advertisedHost', 'allow']);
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
    if ((callee.role?.options.routes ?? callee.role?.options.address ?? options?.port) !== undefined)
      return true;
    return this.plans.some(({ references }) =>
      references.some((to) => to.kind === 'partner' && to.callee === callee),
    );
  }

  isCalled(player: Player): boolean {
    return this.cast.callees.some((callee) => callee.player === player && this.servesHttp(callee));
  }

  with({ services: changes = {}, dependencies: serverChanges = {} }: CastChanges): Definition {
    checkOptionNames('dependencies', serverChanges, this.cast.dependencies);
    const dependencies = Object.fromEntries(
      Object.entries(this.options.dependencies ?? {}).map(([name, own]) => [
        name,
        changedDependency(own, Object.hasOwn(serverChanges, name) ? serverChanges[name] : undefined),
      ]),
    );
    const names = this.cast.players.map(({ name }) => name);
    checkOptionNames('services', changes, names);
    const services = this.cast.players.map(({ name, service }) => {
      const change = Object.hasOwn(changes, name) ? changes[name] : undefined;
      return change ? changedService(service, change) : service;
    });
    return new Definition({ ...this.options, services, dependencies }, this.site);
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
