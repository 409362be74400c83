import { awaitReady } from './await-ready';
import type { NodeSettings } from './node-settings';
import type { ServiceNode } from './service-node';

/** A service that runs already. To stop it is only to stop waiting for it. */
export class AddressNode implements ServiceNode {
  readonly isRunning = true;
  #isWanted = false;

  constructor(
    readonly address: URL,
    private readonly settings: NodeSettings,
  ) {}

  start(): Promise<void> {
    this.#isWanted = true;
    return awaitReady(this.address, this.settings, () => this.#isWanted);
  }

  /** Its state is its owner's affair. */
  reset(): void {}

  stop(): Promise<void> {
    this.#isWanted = false;
    return Promise.resolve();
  }

  kill(): Promise<void> {
    return this.stop();
  }
}
