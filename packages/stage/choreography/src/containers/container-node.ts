import { Container, type ContainerPlan, type Project } from '@rehearsal/containers';
import { isWantedLine, probe, runToEnd } from '@rehearsal/deployers';
import { clock, formatValue, ProcessError } from '@rehearsal/support';
import { readinessAt } from '../nodes/await-ready';
import { LOOPBACK } from '../nodes/launch';
import type { NodeSettings } from '../nodes/node-settings';
import { PortWatch } from '../nodes/port-watch';
import type { ServiceNode } from '../nodes/service-node';

const POLL = 50;
/** The connections of a container that crashes are closed a while before the engine tells of its exit. */
const EXIT_LAG = 1000;

export interface ContainerNodeOptions {
  readonly settings: NodeSettings;
  /** Whether it is ready only when it has ended with success, as a migration is. */
  readonly isOneShot: boolean;
  /** Builds and creates it, and starts what it depends on. That takes none of its time to become ready. */
  readonly prepare: () => Promise<void>;
  readonly accepts: (host: string, port: number) => Promise<boolean>;
  readonly onOutput?: (line: string) => void;
  readonly onDeath: (error: Error) => void;
}

/** The engine's proxy accepts connections at a published port long before the container does. */
class InnerPortWatch extends PortWatch {
  constructor(
    private readonly owner: ContainerNode,
    settings: NodeSettings,
  ) {
    super(owner, settings);
  }

  override async probe(): Promise<boolean> {
    return (!this.isUnseen || (await this.owner.listens())) && super.probe();
  }
}

/** A service or a server that runs in a container. */
export class ContainerNode implements ServiceNode {
  address: URL;
  readonly port: PortWatch;
  readonly container: Container;
  readonly #settings: NodeSettings;
  #start: { readonly over: Promise<void>; readonly callOff: AbortController } | undefined;
  #earlyDeath: Error | undefined;
  #isDone = false;

  constructor(
    private readonly project: Project,
    plan: ContainerPlan,
    private readonly options: ContainerNodeOptions,
  ) {
    const { settings, onOutput = () => undefined, onDeath } = options;
    this.address = new URL(`http://${LOOPBACK}:${plan.published?.outside ?? 0}`);
    this.#settings = { ...settings, ownPort: undefined, knowsItsPort: plan.published !== undefined };
    this.port = new InnerPortWatch(this, this.#settings);
    this.container = new Container(project, plan, {
      title: settings.title,
      onOutput,
      onDeath: (error) => (this.#start ? (this.#earlyDeath = error) : onDeath(error)),
    });
  }

  get isRunning(): boolean {
    return this.#isDone || this.container.isRunning;
  }

  start(): Promise<void> {
    if (this.#start === undefined && !this.isRunning) {
      const callOff = new AbortController();
      this.#start = { callOff, over: this.#launch(callOff.signal).finally(() => (this.#start = undefined)) };
    }
    return this.#start?.over ?? Promise.resolve();
  }

  /** A container keeps its state. */
  reset(): void {}

  stop(): Promise<void> {
    return this.#end(true);
  }

  kill(): Promise<void> {
    return this.#end(false);
  }

  output(): string[] {
    return this.container.output;
  }

  inside(command: readonly string[]): { command: string[]; env: undefined; cwd: undefined } {
    return { command: this.container.inside(command), env: undefined, cwd: undefined };
  }

  async awaitDeath(): Promise<void> {
    // One that still listens is not dying, and its caller need not wait.
    if (this.isRunning && (await this.listens())) return;
    const deadline = clock.now() + EXIT_LAG;
    while (this.isRunning && clock.now() < deadline) await clock.sleep(POLL);
    await this.container.lastWords();
  }

  async listens(): Promise<boolean> {
    const { published } = this.container.plan;
    const host = await this.container.address();
    return published !== undefined && host !== undefined && this.options.accepts(host, published.inside);
  }

  async #end(isGentle: boolean): Promise<void> {
    this.#isDone = false;
    this.#start?.callOff.abort();
    await Promise.all([this.container.end(isGentle), this.#start?.over.catch(() => undefined)]);
  }

  async #launch(signal: AbortSignal): Promise<void> {
    const stopped = new Promise<never>((_resolve, reject) => {
      const error = new ProcessError(`${this.#settings.title} was stopped before it was ready.`);
      signal.addEventListener('abort', () => reject(error));
    });
    await Promise.race([this.options.prepare(), stopped]);
    this.#earlyDeath = undefined;
    try {
      await this.port.follow(async () => {
        signal.throwIfAborted();
        await this.container.start();
        await Promise.race([this.#untilReady(signal), stopped]);
      });
    } catch (error) {
      await this.container.end(false);
      throw error;
    }
    // It may have died during the last look at its port.
    if (this.#earlyDeath && !this.#isDone) this.options.onDeath(this.#earlyDeath);
  }

  async #untilReady(signal: AbortSignal): Promise<void> {
    const { title, readyTimeout } = this.#settings;
    const deadline = clock.now() + readyTimeout;
    for (; !signal.aborted; await clock.sleep(POLL)) {
      const lacking = await this.#lacking(deadline);
      if (!this.container.isRunning) return this.#afterExit();
      if (lacking === undefined) return;
      if (clock.now() >= deadline)
        throw this.project.failure(
          `${title} was not ready within ${readyTimeout} ms: ${lacking}`,
          this.container.outputOfThisStart,
        );
    }
  }

  async #afterExit(): Promise<void> {
    await this.container.lastWords();
    this.#isDone = this.options.isOneShot && (await this.container.hasSucceeded());
    if (this.#isDone) return;
    const { message = `${this.#settings.title} ended, unasked.` } = this.#earlyDeath ?? {};
    throw new ProcessError(
      message.replace(', unasked', this.options.isOneShot ? '' : ' before it was ready'),
    );
  }

  async #lacking(deadline: number): Promise<string | undefined> {
    const { ready } = this.#settings;
    if (this.options.isOneShot) return 'it has not ended';
    if (ready === 'healthy') return this.#unhealthy(deadline);
    const readiness = readinessAt(this.address, this.#settings);
    if (readiness === undefined) return undefined;
    if ('output' in readiness) {
      const { output } = readiness;
      return this.container.outputOfThisStart.some((line) => isWantedLine(output, line))
        ? undefined
        : `it has printed no line with ${formatValue(output)}`;
    }
    if (await this.listens()) return probe(readiness);
    return `nothing accepts connections on port ${this.container.plan.published?.inside} of its container, unless only on localhost`;
  }

  /** The check is run here and now. The engine would wait out its interval, and podman without systemd never runs it. */
  async #unhealthy(deadline: number): Promise<string | undefined> {
    const check = await this.container.healthCheck();
    if (check === undefined) {
      throw new ProcessError(
        `${this.#settings.title} has "ready: healthy", but neither its Compose service nor its image has a health check.`,
      );
    }
    const { watchdog, options } = this.project;
    const timeout = Math.max(deadline - clock.now(), EXIT_LAG);
    const failure = await runToEnd({
      command: this.container.inside(check),
      timeout,
      watchdog,
      redactor: options.redactor,
    });
    return (
      failure &&
      `its health check ${failure.replace('\n\nThe end of its output:', ' It printed:').replace(/\.$/, '')}`
    );
  }
}
