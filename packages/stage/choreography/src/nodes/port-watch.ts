import { findListener } from '@rehearsal/deployers';
import { hostInUrl } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { portAt } from './await-ready';
import type { NodeSettings } from './node-settings';

interface Life {
  isStarting: boolean;
  hasListened: boolean;
  deadline: number;
}

/**
 * Knows whether a node that we start has yet to listen, and moves its address to the loopback at which it does. Being
 * ready does not tell: a worker never listens.
 */
export class PortWatch {
  #life: Life | undefined;

  constructor(
    private readonly node: { address: URL; readonly isRunning: boolean },
    private readonly settings: NodeSettings,
  ) {}

  /** Another object after each start, and none while the node is down. */
  get life(): Readonly<Life> | undefined {
    return this.#life?.isStarting || this.node.isRunning ? this.#life : undefined;
  }

  /** Whether it has been told its port, and has not been seen to listen there. */
  get isUnseen(): boolean {
    return this.settings.knowsItsPort && this.life?.hasListened === false;
  }

  /** Whether it is unseen, and still has time. */
  get isDue(): boolean {
    return this.isUnseen && clock.now() < (this.life?.deadline ?? 0);
  }

  /** For a balancer, to which `localhost` means whichever loopback address the node turns out to listen on. */
  get lastingOrigin(): string {
    const { port, host } = portAt(this.node.address, this.settings);
    return host === undefined ? `http://localhost:${port}` : this.node.address.origin;
  }

  /** Follows one start. */
  async follow(start: () => Promise<void>): Promise<void> {
    const deadline = clock.now() + this.settings.readyTimeout;
    const life: Life = { isStarting: true, hasListened: false, deadline };
    this.#life = life;
    await start().finally(() => (life.isStarting = false));
    await this.probe();
  }

  /** Tries its port, if it is unseen. Resolves to whether it has listened since its start. */
  async probe(): Promise<boolean> {
    const life = this.#life;
    if (life === undefined || !this.isUnseen) return life?.hasListened ?? false;
    const { address } = this.node;
    const { port, host } = portAt(address, this.settings);
    const found = await findListener(port, host);
    if (found === undefined || this.node.address !== address) return life.hasListened;
    if (address.hostname !== hostInUrl(found))
      this.node.address = new URL(`http://${hostInUrl(found)}:${port}`);
    return (life.hasListened = true);
  }
}
