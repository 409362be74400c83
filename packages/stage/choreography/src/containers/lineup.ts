import { isIP } from 'node:net';
import type { ComposeProject, ComposeService } from '@rehearsal/compose';
import type { Definition } from '../definition/definition';
import type { AddressOwner, FixedAddress } from '../definition/fixed-address';
import type { ServicePlan } from '../definition/service-plan';
import type { Site } from '../definition/site';

/** Whose each port of one host name is. */
export type Ports = ReadonlyMap<number, FixedAddress>;

/** In a container, `localhost` is the container itself, and an IP address is not looked up. */
function isLookedUp(host: string): boolean {
  return !/^\[|(^|\.)localhost$/.test(host) && isIP(host) === 0;
}

function isSameOwner(one: AddressOwner, other: AddressOwner): boolean {
  return one.kind === 'partner'
    ? other.kind === 'partner' && one.callee === other.callee
    : other.kind === one.kind && one.name === other.name;
}

/** How a descriptor and its Compose files fit together: who is who, and by which names they are dialled. */
export class Lineup {
  /** The host names that must lead to the run, and not to a container. */
  readonly hosts = new Map<string, Map<number, FixedAddress>>();
  /** The Compose services that the descriptor stands for, whether it starts, mocks or replaces them. */
  readonly #named: Set<string>;

  constructor(
    private readonly definition: Definition,
    readonly project: ComposeProject | undefined,
  ) {
    const { addresses, cast, servers } = definition;
    for (const address of addresses) this.#add(address.host, address.port, address);
    const stated = new Set(this.hosts.keys());
    const names = [...cast.names, ...cast.brokers, ...cast.dependencies];
    const containers = [
      ...cast.players.map(({ service }) => service.options),
      ...servers.map((one) => one.description),
    ];
    this.#named = new Set([
      ...containers.flatMap(({ container }) => container ?? []),
      // A change for one run, such as an endpoint, may have taken "container" away.
      ...this.#services
        .filter(
          (service) => names.includes(service.name) || this.namesOf(service).some((name) => stated.has(name)),
        )
        .map(({ name }) => name),
    ]);
    for (const address of addresses) this.#addOtherNames(address);
  }

  /** All that Compose would put into the network's DNS for it. */
  namesOf({ name, containerName, hostname, networks }: ComposeService): string[] {
    const links = this.#services.flatMap((other) => other.links.filter(({ service }) => service === name));
    const aliases = [
      ...[...networks.values()].flatMap((one) => one.aliases),
      ...links.map(({ alias }) => alias),
    ];
    return [
      ...new Set([name, containerName ?? [], hostname ?? [], aliases].flat().map((one) => one.toLowerCase())),
    ];
  }

  /** The names at which nobody else is reached. */
  hostsOf(isOwner: (owner: AddressOwner) => boolean): string[] {
    return [...this.hosts]
      .filter(([, ports]) => [...ports.values()].every(({ owner }) => isOwner(owner)))
      .map(([host]) => host);
  }

  /** The services that the descriptor leaves out, and which these depend on, at once or by way of each other. */
  extrasOf(services: readonly ComposeService[]): ComposeService[] {
    const reached = new Set(services);
    for (const { dependsOn } of reached)
      for (const other of this.#services)
        if (dependsOn.has(other.name) && !this.#named.has(other.name)) reached.add(other);
    return [...reached].filter((service) => !services.includes(service));
  }

  /** These wait for each other as they start, so a ring of them would wait for ever. */
  refuseCycle(services: readonly ComposeService[]): void {
    const left = new Set(services);
    const waits = ({ dependsOn }: ComposeService): boolean =>
      [...left].some(({ name }) => dependsOn.has(name));
    for (let free; (free = [...left].find((service) => !waits(service)));) left.delete(free);
    if (left.size === 0) return;
    const names = [...left].map(({ name }) => name).join(', ');
    throw this.definition.site
      .at('compose')
      .error(`by depends_on, these would wait for each other: ${names}.`);
  }

  /** Whether another service waits for it with this condition. */
  isAwaited(
    service: ComposeService,
    condition: 'service_healthy' | 'service_completed_successfully',
  ): boolean {
    return this.#services.some(({ dependsOn }) => dependsOn.get(service.name)?.condition === condition);
  }

  /** The port on which a service listens in its container, as far as anything tells. */
  portOf({ player }: ServicePlan, service: ComposeService): number | undefined {
    const own = this.definition.addresses.filter(
      ({ owner }) => owner.kind === 'partner' && owner.callee.player === player,
    );
    const dialled = own.find(({ host, isSecure }) => isLookedUp(host) && !isSecure)?.port;
    const ports = service.ports.filter(({ protocol }) => !['udp', 'sctp'].includes(protocol));
    const mapped = ports.find(({ published }) => own.some(({ port }) => String(port) === published));
    return player.service.options.port ?? dialled ?? (mapped ?? ports[0])?.target ?? service.expose[0];
  }

  /** Fails if a second port that the container has would be led to its first. */
  refuseSecondPort({ name, ports, expose }: ComposeService, port: number | undefined, site: Site): void {
    const dialled = this.hosts.get(name.toLowerCase());
    const owner = port === undefined ? undefined : dialled?.get(port)?.owner;
    const second = [...ports.map(({ target }) => target), ...expose].find((other) => {
      const address = dialled?.get(other);
      return other !== port && owner && address && !address.isSecure && isSameOwner(address.owner, owner);
    });
    if (second === undefined) return;
    throw site.error(
      `its container has the ports ${port} and ${second}, but each of its addresses leads to ${port}. ` +
        `Take ${name}:${second} out of its addresses. To let containers reach that port unrecorded, add network: { allow: ['${name}:${second}'] }.`,
    );
  }

  get #services(): ComposeService[] {
    return [...(this.project?.services.values() ?? [])];
  }

  #add(host: string, port: number, address: FixedAddress): void {
    if (!isLookedUp(host)) return;
    const ports = this.hosts.get(host) ?? new Map<number, FixedAddress>();
    if (!ports.has(port)) this.hosts.set(host, ports.set(port, address));
  }

  #addOtherNames(address: FixedAddress): void {
    const { owner, host, port } = address;
    const { container, port: stated } =
      (owner.kind === 'partner'
        ? owner.callee.player?.service.options
        : this.definition.servers.find(({ name }) => name === owner.name)?.description) ?? {};
    const service = this.project?.services.get(container ?? host);
    if (service === undefined) return;
    const mapped = service.ports.find(({ published }) => published === String(port))?.target;
    const inside = isLookedUp(host) ? port : (stated ?? mapped ?? port);
    for (const name of this.namesOf(service)) this.#add(name, inside, address);
  }
}
