import { UsageError } from '@rehearsal/support';
import { isStartedByRun, type ServicePlan } from './definition/service-plan';
import type { NodeStarter } from './nodes/node-starter';
import type { ServiceNode } from './nodes/service-node';
import { allDone } from './running/all-done';
import type { Journal } from './running/journal';

interface Groups {
  untilJoined(service: RunningService): Promise<void>;
}

/** One service of a run. It keeps its address when it is started again. */
export class RunningService {
  readonly name: string;
  /** @internal */
  readonly plan: ServicePlan;
  /** @internal */
  readonly node: ServiceNode;
  /** @internal Those that scaling has added. */
  readonly addedNodes = new Set<ServiceNode>();
  /** @internal Whether it has lost the state that the set-up calls gave it. */
  isFresh = true;
  readonly #journal: Journal;
  readonly #starter: NodeStarter;
  readonly #groups: Groups;

  /** @internal */
  constructor(plan: ServicePlan, node: ServiceNode, journal: Journal, starter: NodeStarter, groups: Groups) {
    this.name = plan.player.name;
    this.plan = plan;
    this.node = node;
    this.#journal = journal;
    this.#starter = starter;
    this.#groups = groups;
  }

  get isRunning(): boolean {
    return this.node.isRunning;
  }

  /** Where it listens. Calls made straight to it are not recorded; those to `run.url(name)` are. */
  get origin(): string {
    return this.node.address.origin;
  }

  /** The id of its process, while a command runs. */
  get pid(): number | undefined {
    return this.node.pid;
  }

  /** The last lines that its command printed. */
  get output(): readonly string[] {
    return this.node.output?.() ?? [];
  }

  /** Ends it without warning, as a crash would. */
  async kill(): Promise<void> {
    this.#note('was killed by the test');
    await allDone(this.nodes.map((node) => node.kill()));
  }

  /** Asks it to end, and waits until it has. */
  async stop(): Promise<void> {
    this.#note('was stopped by the test');
    await allDone(this.nodes.map((node) => node.stop()));
  }

  /** Stops it if it runs, starts it, and resolves when it is ready. */
  async restart(): Promise<void> {
    this.#note('is being started again');
    await allDone(this.nodes.map((node) => node.stop()));
    await this.start();
  }

  /** @internal Starts those of its nodes that are down. */
  async start(): Promise<void> {
    this.isFresh = true;
    await allDone(this.nodes.map((node) => this.#starter.start(node)));
    await this.#groups.untilJoined(this);
  }

  /** @internal */
  get nodes(): ServiceNode[] {
    return [this.node, ...this.addedNodes];
  }

  /** @internal */
  get isOurs(): boolean {
    return isStartedByRun(this.plan.player.service);
  }

  #note(event: string): void {
    if (!this.isOurs)
      throw new UsageError(
        `The service "${this.name}" is only an address, so the test cannot stop or start it.`,
      );
    this.#journal.noteEvent(this.name, event);
  }
}
