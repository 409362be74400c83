import { LocalProcess, type LocalProcessOptions } from '@rehearsal/deployers';
import type { ServiceNode } from './service-node';

/** A service that a command starts. */
export class ProcessNode implements ServiceNode {
  #process: LocalProcess | undefined;

  /** @param options Asked for at the first start, by when the partners have their addresses. */
  constructor(
    readonly address: URL,
    private readonly options: () => LocalProcessOptions,
  ) {}

  get isRunning(): boolean {
    return this.#process?.isRunning ?? false;
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  async start(): Promise<void> {
    await (this.#process ??= new LocalProcess(this.options())).start();
  }

  async stop(): Promise<void> {
    await this.#process?.stop();
  }

  async kill(): Promise<void> {
    await this.#process?.kill();
  }

  output(): string[] {
    return this.#process?.output.map(({ text }) => text) ?? [];
  }
}
