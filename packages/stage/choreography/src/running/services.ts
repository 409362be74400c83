import type { Socket } from 'node:net';
import type { Trace } from '@rehearsal/core';
import { SocketOwners } from '@rehearsal/deployers';
import type { Target } from '@rehearsal/interceptor';
import { beforeLoadOn } from '@rehearsal/load';
import { UsageError } from '@rehearsal/support';
import { misnamed, type Cast, type Player } from '../definition/cast';
import type { ServicePlan } from '../definition/service-plan';
import type { NodeFactory } from '../nodes/node-factory';
import { NodeStarter } from '../nodes/node-starter';
import type { ServiceNode } from '../nodes/service-node';
import { RunningService } from '../running-service';
import { allDone } from './all-done';
import type { ConsumerGroups } from './consumer-groups';
import type { ContractShelf } from './contract-shelf';
import { HeldCalls } from './held-calls';
import type { Journal } from './journal';
import type { Part } from './part';

async function refuseIfBound({ name, node: { port } }: RunningService): Promise<void> {
  if (port?.fixed === undefined) return;
  await port.untilListening();
  if (port.fixed.use !== 'bound') return;
  throw new UsageError(
    `The service "${name}" listens on its fixed port ${port.fixed.port}, which only one node can have. To scale it, tell it \${port}.`,
  );
}

/** The services of a run that are not mocked. */
export class Services implements Part {
  readonly all: RunningService[] = [];
  readonly #held: HeldCalls;
  readonly #starter = new NodeStarter();
  /** Every copy that scaling has made, also while it starts. */
  readonly #copies = new Map<ServiceNode, RunningService>();
  readonly #owners = new SocketOwners(() => [...this.#byLeader().keys()]);
  #contracts: ContractShelf | undefined;
  #hasStarted = false;

  constructor(
    private readonly cast: Cast,
    private readonly plans: readonly ServicePlan[],
    private readonly factory: NodeFactory,
    private readonly journal: Journal,
    private readonly trace: Trace,
    private readonly groups: ConsumerGroups,
  ) {
    this.#held = new HeldCalls(journal);
    beforeLoadOn(trace, (name) => this.#untilCallable(name));
  }

  get hasLostState(): boolean {
    return this.all.some(({ isRunning, isFresh }) => isFresh || !isRunning);
  }

  async open(contracts: ContractShelf): Promise<void> {
    this.#contracts = contracts;
    for (const plan of this.plans) {
      const node = await this.factory.create(plan, contracts);
      this.all.push(new RunningService(plan, node, this.journal, this.#starter, this.groups));
    }
  }

  /** One that runs already is waited for only the first time. */
  async start(): Promise<void> {
    const due = this.all.filter(({ isRunning }) => !this.#hasStarted || !isRunning);
    this.#hasStarted = true;
    await this.factory.fixedPorts.takeTurn();
    await this.#startInOrder(due);
  }

  noteSetUp(): void {
    for (const service of this.all) service.isFresh = false;
  }

  async reset(): Promise<void> {
    this.journal.forgetEntries();
    await allDone(this.all.flatMap(({ nodes }) => nodes).map(async (node) => await node.reset()));
  }

  async stop(): Promise<void> {
    await allDone([this.#starter.end(), this.factory.fixedPorts.stopWaiting()]);
    await allDone(this.all.flatMap(({ nodes }) => nodes).map((node) => node.stop()));
  }

  close(): void {
    this.factory.close();
  }

  refuseIfOver(): void {
    this.#starter.refuseIfOver();
  }

  /** Starts another copy of a service, which the caller adds to it. */
  async startNode(service: RunningService, number: number): Promise<ServiceNode> {
    const { name, plan } = service;
    await refuseIfBound(service);
    const node = await this.factory.create(plan, this.#contracts as ContractShelf, `${name}#${number}`);
    this.#copies.set(node, service);
    await this.#starter.start(node);
    return node;
  }

  /** Starts the copies that are down. They get no set-up calls, so no state is lost with them. */
  async startAddedNodes(): Promise<void> {
    const nodes = this.all.flatMap(({ addedNodes }) => [...addedNodes]);
    await allDone(nodes.map((node) => this.#starter.start(node)));
    await allDone(
      this.all.filter(({ addedNodes }) => addedNodes.size > 0).map((one) => this.groups.untilJoined(one)),
    );
  }

  /** Whose command holds the other end of a connection that we have accepted. Nothing settles while the system is asked. */
  async callerAt(socket: Socket): Promise<Player | undefined> {
    const asking = this.#owners.callerOf(socket);
    void this.trace.recorder.whileHeldUp(asking);
    const leader = await asking;
    return leader === undefined ? undefined : this.#byLeader().get(leader)?.plan.player;
  }

  /** The services that commands run, by the leader of each of their nodes. */
  #byLeader(): Map<number, RunningService> {
    const nodes = [...this.all.map((service) => [service.node, service] as const), ...this.#copies];
    return new Map(
      nodes.flatMap(([{ leader }, service]) => (leader === undefined ? [] : [[leader, service]])),
    );
  }

  of(player: Player | undefined): RunningService | undefined {
    return this.all.find(({ plan }) => plan.player === player);
  }

  /** The service of this name, or the only one that plays this role. */
  named(name: string): RunningService {
    const players = this.cast.playersNamed(name, misnamed);
    if (players.length > 1) {
      throw new UsageError(
        `Several services play "${name}". Choose one: ${players.map((one) => one.name).join(', ')}.`,
      );
    }
    const service = this.of(players[0]);
    if (service) return service;
    throw new UsageError(`"${name}" is mocked in this run, so it has no service.`);
  }

  /** What an interceptor must know of a service that may be coming up, or dying. */
  doorOf(service: RunningService): Target['door'] {
    const callerNamed = (name: string | undefined): RunningService | undefined =>
      this.all.find((other) => other.name === name);
    return {
      hold: (caller) => this.#held.hold(service, callerNamed(caller)),
      life: () => service.node.port?.life,
      afterFailure: async () => service.node.awaitDeath?.(),
    };
  }

  /** Undefined if whoever plays this role, or has this name, can be called now. */
  #untilCallable(name: string): Promise<void> | undefined {
    const chosen = this.all.filter(
      ({ plan: { player } }) => player.name === name || player.roles.some((role) => role.name === name),
    );
    return chosen[0] && this.#held.hold(chosen[0], undefined);
  }

  /** Starts each as soon as those that it needs are ready. The first failure or death stops them all at once. */
  async #startInOrder(chosen: readonly RunningService[]): Promise<void> {
    const starts = new Map<RunningService, Promise<void>>();
    let hasFailed = false;
    const start = async (service: RunningService): Promise<void> => {
      await Promise.all(chosen.filter(({ plan }) => service.plan.needs.includes(plan.player)).map(once));
      if (hasFailed) return;
      this.#held.queued.delete(service);
      await service.start();
    };
    const once = (service: RunningService): Promise<void> => {
      const starting = starts.get(service) ?? start(service);
      starts.set(service, starting);
      return starting;
    };
    for (const service of chosen) this.#held.queued.add(service);
    try {
      await this.journal.unlessOneDies(Promise.all(chosen.map(once)));
    } catch (error) {
      hasFailed = true;
      for (const service of chosen) this.#held.queued.delete(service);
      await Promise.allSettled([
        ...chosen.flatMap(({ nodes }) => nodes.map((node) => node.kill())),
        ...starts.values(),
      ]);
      throw error;
    }
  }
}
