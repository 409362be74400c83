import { LocalProcess, type LocalProcessOptions } from '@rehearsal/deployers';
import { clock, type ProcessError } from '@rehearsal/support';
import type { NodeSettings } from './node-settings';
import { PortWatch } from './port-watch';
import type { ServiceNode } from './service-node';

/** The connections of a process that crashes are closed a moment before we are told of its exit. */
const EXIT_LAG = 100;
const POLL = 2;

/** A service that a command starts. */
export class ProcessNode implements ServiceNode {
  readonly port: PortWatch;
  #process: LocalProcess | undefined;
  #isWanted = false;

  /** @param options Asked for at the first start, by when the partners have their addresses. */
  constructor(
    public address: URL,
    private readonly options: () => LocalProcessOptions,
    settings: NodeSettings,
  ) {
    this.port = new PortWatch(this, settings);
    if (settings.fixedPort) settings.fixedPort.leader = () => this.leader;
  }

  get isRunning(): boolean {
    return this.#process?.isRunning ?? false;
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  get leader(): number | undefined {
    return this.#process?.leader;
  }

  async start(): Promise<void> {
    const process = (this.#process ??= this.#create());
    this.#isWanted = true;
    await (process.isRunning ? process.start() : this.port.follow(() => process.start()));
  }

  /** A command keeps its state for as long as it runs. */
  reset(): void {}

  async stop(): Promise<void> {
    this.#isWanted = false;
    await this.#process?.stop();
  }

  async kill(): Promise<void> {
    this.#isWanted = false;
    await this.#process?.kill();
  }

  async awaitDeath(): Promise<void> {
    const deadline = clock.now() + EXIT_LAG;
    while (this.isRunning && clock.now() < deadline) await clock.sleep(POLL);
    // To stop a process that has exited is only to wait for its last output, with which its death is reported.
    if (this.#isWanted && !this.isRunning) await this.#process?.stop();
  }

  output(): string[] {
    return this.#process?.output.map(({ text }) => text) ?? [];
  }

  #create(): LocalProcess {
    const options = this.options();
    const { fixed, readiness = options.ready } = this.port;
    const onDeath = (error: ProcessError): void => {
      if (fixed === undefined || fixed.use !== undefined) options.onDeath?.(error);
      else void fixed.explain(error).then(options.onDeath);
    };
    return new LocalProcess({ ...options, ready: readiness, onDeath, endsDaemons: true });
  }
}
