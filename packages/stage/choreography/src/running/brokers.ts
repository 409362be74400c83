import { Broker, type BrokerOptions } from '@rehearsal/brokers';
import type { Contract } from '@rehearsal/contract';
import type { Problem, Trace } from '@rehearsal/core';
import type { FaultPlan } from '@rehearsal/faults';
import { hostInUrl } from '@rehearsal/http';
import { messageOf, suggest, UsageError } from '@rehearsal/support';
import type { ListenOptions } from '@rehearsal/transport';
import type { Definition } from '../definition/definition';
import type { Caller } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { brokerUrl, SERVER_KEYS } from '../definition/server-plan';
import { fillTemplate, parseAddress, valueOfVariable } from '../definition/template';
import type { Role } from '../role';
import { allDone } from './all-done';
import type { ContractShelf } from './contract-shelf';
import type { Part } from './part';
import type { Servers } from './servers';

function keyOf(broker: string, { role, service }: Caller): string {
  return JSON.stringify([broker, role, service]);
}

/** The brokers of a run, and each service's own address at them. */
export class Brokers implements Part {
  readonly #brokers = new Map<string, Broker>();
  readonly #urls = new Map<string, string>();
  readonly #roles: readonly Role[];
  readonly #roleContracts = new Map<string, Contract>();

  constructor(
    private readonly definition: Definition,
    private readonly users: readonly ServicePlan[],
    private readonly servers: Servers,
    /** Opens a port of ours to the containers, and gives the host at which they reach it. */
    private readonly showToContainers: (port: number) => Promise<string>,
    private readonly shared: ListenOptions & { trace: Trace; faults: FaultPlan },
  ) {
    this.#roles = definition.cast.roles;
  }

  get all(): Broker[] {
    return [...this.#brokers.values()];
  }

  async open(contracts: ContractShelf): Promise<void> {
    this.#create();
    for (const [name, broker] of this.#brokers) broker.contracts.adopt(contracts.eventsOf(name));
    for (const role of this.#roles) {
      const [contract] = contracts.eventsOf(role);
      if (contract === undefined) continue;
      this.#roleContracts.set(role.name, contract);
      this.of(role)?.contracts.addRole(role.name, contract);
    }
    // In one order for all runs, or two could each hold a broker that the other waits for.
    const inOrder = this.all.sort((one, other) => one.lines.join().localeCompare(other.lines.join()));
    for (const broker of inOrder) await broker.start();
    for (const reference of this.users.flatMap(({ references }) => references)) {
      if (reference.kind === 'broker') await this.tap(reference.broker, reference.caller);
    }
  }

  /** Opens a caller's own way to a broker, and gives its URL. */
  async tap(broker: string, caller: Caller): Promise<string> {
    const { role, service } = caller;
    const isContainer = this.users.some(({ player, isContainer }) => isContainer && player.name === service);
    const knownAs = isContainer ? this.showToContainers : undefined;
    const url = await this.named(broker).urlForParty(role ?? service, { service, knownAs });
    this.#urls.set(keyOf(broker, caller), url);
    return url;
  }

  /** The way in for the containers that are no services. */
  urlForContainers(broker: string): Promise<string> {
    return this.named(broker).urlForUnknown({ knownAs: this.showToContainers });
  }

  async reset(): Promise<void> {
    await allDone(this.all.map((broker) => broker.reset()));
  }

  problems(): Problem[] {
    return this.all.flatMap((broker) => broker.problems());
  }

  async close(): Promise<void> {
    await allDone(this.all.map((broker) => broker.stop()));
  }

  urlFor(broker: string, caller: Caller): string {
    return this.#urls.get(keyOf(broker, caller)) ?? this.named(broker).url;
  }

  /** Without a name, the only one. */
  named(name: string | undefined): Broker {
    const names = [...this.#brokers.keys()];
    const broker = this.#brokers.get(name ?? (names.length === 1 ? names.join() : ''));
    if (broker) return broker;
    if (names.length === 0) throw new UsageError('This choreography has no broker.');
    if (name === undefined) throw new UsageError(`Name one of the brokers: ${names.join(', ')}.`);
    throw new UsageError(`There is no broker "${name}". ${suggest(name, names)}`);
  }

  contractOf(role: string): Contract | undefined {
    return this.#roleContracts.get(role);
  }

  of(role: Role): Broker | undefined {
    const { broker } = role.options;
    return broker !== undefined || this.#brokers.size === 1 ? this.named(broker) : undefined;
  }

  #registryUrl(template: ReturnType<typeof parseAddress>): string {
    const stated = fillTemplate(template, valueOfVariable);
    const place = this.servers.named(stated)?.place;
    return place ? `http://${hostInUrl(place.host)}:${place.port}` : stated;
  }

  #create(): void {
    const { options, site } = this.definition;
    for (const [name, description] of Object.entries(options.brokers ?? {})) {
      const here = site.at('brokers', name);
      const address = this.servers.urlOfBroker(name, brokerUrl(description, here));
      const own = Object.entries(description).filter(([key]) => !['url', ...SERVER_KEYS].includes(key));
      const stated = parseAddress(description.protocol ?? '', here.at('protocol'));
      // The broker refuses any other.
      const protocol = (fillTemplate(stated, valueOfVariable) || undefined) as BrokerOptions['protocol'];
      const registry = this.#registryUrl(parseAddress(description.registry ?? '', here.at('registry')));
      try {
        this.#brokers.set(
          name,
          new Broker(address || undefined, {
            ...Object.fromEntries(own),
            protocol,
            registry,
            ...this.shared,
          }),
        );
      } catch (error) {
        throw here.error(messageOf(error), { cause: error });
      }
      const { lines } = this.named(name);
      const [twin] =
        [...this.#brokers].find(
          ([other, one]) => other !== name && one.lines.some((line) => lines.includes(line)),
        ) ?? [];
      if (twin !== undefined)
        throw here
          .at('url')
          .error(
            `"${name}" is the same broker as "${twin}", and each would wait for the other's turn. Make them one, or give each a virtual host.`,
          );
    }
  }
}
