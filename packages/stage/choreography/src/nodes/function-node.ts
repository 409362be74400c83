import type { StartedService, StartService } from '@rehearsal/core';
import { parseHttpUrl } from '@rehearsal/http';
import { clock, formatValue, messageOf, ProcessError } from '@rehearsal/support';
import { awaitReady } from './await-ready';
import { exemptThisProcess } from './exempt-this-process';
import type { Launch } from './launch';
import type { NodeSettings } from './node-settings';
import { PortWatch } from './port-watch';
import type { ServiceNode } from './service-node';

/** A service that a function starts, in this process or in a container. */
export class FunctionNode implements ServiceNode {
  address: URL;
  readonly port: PortWatch;
  #started: StartedService | undefined;
  #starting: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;
  #endExemption: (() => void) | undefined;

  constructor(
    private readonly startService: StartService,
    private readonly launch: () => Launch,
    address: URL,
    private readonly settings: NodeSettings,
  ) {
    this.address = address;
    this.port = new PortWatch(this, settings);
    if (settings.fixedPort) settings.fixedPort.leader = () => process.pid;
  }

  get isRunning(): boolean {
    return this.#started !== undefined;
  }

  async start(): Promise<void> {
    // Until then it may hold its port.
    if (this.#stopping) await this.#stopping.catch(() => undefined);
    if (this.#started && !this.#starting) return;
    this.#starting ??= this.port.follow(() => this.#launch()).finally(() => (this.#starting = undefined));
    await this.#starting;
  }

  /** One that is starting is stopped as soon as its function has said how. */
  stop(): Promise<void> {
    return (this.#stopping ??= Promise.allSettled([this.#starting])
      .then(() => this.#end())
      .finally(() => (this.#stopping = undefined)));
  }

  kill(): Promise<void> {
    return this.stop();
  }

  reset(): unknown {
    return this.#started?.reset?.();
  }

  async #launch(): Promise<void> {
    const { title } = this.settings;
    const { env, ourHosts } = this.launch();
    this.#endExemption = exemptThisProcess(ourHosts);
    try {
      this.#started = await this.#inTime(this.#call(env), 'was not ready', (late) => late.stop());
      const { url } = this.#started;
      if (url !== undefined) {
        this.address = new URL(parseHttpUrl(url, `The url of ${title}`).origin);
        this.port.fixed = undefined;
      }
      await awaitReady(this.address, this.settings, () => this.#stopping === undefined, this.port.readiness);
    } catch (error) {
      await this.#end();
      throw error;
    }
  }

  async #end(): Promise<void> {
    const started = this.#started;
    this.#started = undefined;
    try {
      await this.#inTime(Promise.resolve(started?.stop()), 'did not stop');
    } finally {
      this.#endExemption?.();
    }
  }

  async #call(env: Readonly<Record<string, string>>): Promise<StartedService> {
    const { title } = this.settings;
    let result: Awaited<ReturnType<StartService>> | undefined;
    try {
      result = await this.startService(env);
    } catch (error) {
      throw new ProcessError(`${title} did not start: ${messageOf(error)}`, { cause: error });
    }
    if (typeof result === 'function') return { stop: result };
    if (typeof result?.stop === 'function') return result;
    throw new ProcessError(
      `${title} cannot be stopped: its function must give a function or { stop }, not ${formatValue(result, 60)}.`,
    );
  }

  #inTime<Result>(
    work: Promise<Result>,
    failure: string,
    onLate?: (late: Result) => unknown,
  ): Promise<Result> {
    const { title, readyTimeout } = this.settings;
    return new Promise((resolve, reject) => {
      const cancel = clock.after(readyTimeout, () => {
        reject(
          new ProcessError(`${title} ${failure} within ${readyTimeout} ms: its function has not finished.`),
        );
        work.then(onLate).catch(() => undefined);
      });
      void work.then(resolve, reject).finally(cancel);
    });
  }
}
