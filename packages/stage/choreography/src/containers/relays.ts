import { Relay, type Destination, type Project } from '@rehearsal/containers';
import type { FixedAddress } from '../definition/fixed-address';
import { allDone } from '../running/all-done';
import type { Border } from './border';
import { RUN_HOST } from './container-environment';
import type { Ports } from './lineup';

export interface Routing {
  /** @param from The IP address of the container that dials. */
  readonly fixed: (from: string, address: FixedAddress) => Promise<Destination | undefined>;
  /** For a port of these hosts that is no address. */
  readonly stray: (from: string, hosts: readonly string[], port: number) => Promise<Destination | undefined>;
  readonly mayLookUp: (from: string, name: string) => Promise<boolean>;
  /** For an edge that a container was told of. */
  readonly told: (port: number) => Destination;
  readonly onDeath: (error: Error) => void;
}

/** Only the address that was dialled tells `cart:8080` from `user:8080`, so names share a relay only if they mean the same. */
function groupsOf(hosts: ReadonlyMap<string, Ports>): { hosts: string[]; ports: Ports }[] {
  const groups = new Map<string, { hosts: string[]; ports: Ports }>();
  for (const [host, ports] of hosts) {
    const key = JSON.stringify(
      [...ports].map(([port, address]) => [port, address.host, address.port]).sort(),
    );
    const group = groups.get(key) ?? { hosts: [], ports };
    groups.set(key, group);
    group.hosts.push(host);
  }
  return [...groups.values()];
}

/** The containers that stand in a project's network for the run's edges. */
export class Relays {
  readonly #all: Relay[] = [];
  #own: Relay | undefined;
  #death: Error | undefined;
  #starting: Promise<unknown> | undefined;

  constructor(
    private readonly project: Project,
    private readonly hosts: ReadonlyMap<string, Ports>,
    private readonly routing: Routing,
    private readonly border: Border,
    /** Those at which a call is noticed although it is to no address. */
    private readonly watchedPorts: readonly number[],
  ) {}

  /** Before any other container, since some look their partners up only once. */
  start(): Promise<unknown> {
    const { fixed, stray, told, mayLookUp } = this.routing;
    return (this.#starting ??= allDone([
      this.#add([RUN_HOST], [], (_from, port) => Promise.resolve(told(port))).then(async (relay) => {
        this.#own = relay;
        if (this.border.isClosed) this.border.useNameServer(await relay.serveNames(mayLookUp));
      }),
      ...groupsOf(this.hosts).map(async ({ hosts, ports }) => {
        await this.#add(hosts, [...ports.keys(), ...this.watchedPorts], (from, port) => {
          const address = ports.get(port);
          return address ? fixed(from, address) : stray(from, hosts, port);
        });
      }),
    ]));
  }

  /** Another could not take its place, since containers keep the addresses that they have looked up. */
  refuseIfBroken(): void {
    if (this.#death) throw this.#death;
  }

  /** Opens the edges at these ports to the containers. */
  async tell(ports: readonly number[]): Promise<void> {
    await this.#own?.listen(ports);
  }

  async accepts(host: string, port: number): Promise<boolean> {
    return this.#own?.accepts(host, port) ?? false;
  }

  /** The project must have been abandoned, so that no more come up. */
  async close(): Promise<void> {
    await allDone(this.#all.map((relay) => relay.close()));
    await this.#starting?.catch(() => undefined);
  }

  async #add(
    hosts: string[],
    ports: number[],
    route: (from: string, port: number) => Promise<Destination | undefined>,
  ): Promise<Relay> {
    const onDeath = (error: Error): void => this.routing.onDeath((this.#death = error));
    const relay = await Relay.start(this.project, { hosts, route, onDeath });
    this.#all.push(relay);
    await relay.listen(ports);
    return relay;
  }
}
