import { probePort } from '@rehearsal/deployers';
import { clock } from '@rehearsal/support';
import { portAt } from './await-ready';
import type { NodeSettings, ServiceNode } from './service-node';

interface Life {
  isStarting: boolean;
  hasListened: boolean;
  deadline: number;
}

/** Knows whether a node that we start has yet to listen. Being ready does not tell: a worker never listens. */
export class PortWatch {
  #life: Life | undefined;

  constructor(
    private readonly node: Pick<ServiceNode, 'address' | 'isRunning'>,
    private readonly settings: NodeSettings,
  ) {}

  /** Another object after each start, and none while the node is down. */
  get life(): Readonly<Life> | undefined {
    return this.#life?.isStarting || this.node.isRunning ? this.#life : undefined;
  }

  /** Whether it has not been seen to listen, and still may. */
  get isDue(): boolean {
    const { life } = this;
    return life !== undefined && !life.hasListened && clock.now() < life.deadline;
  }

  /** Follows one start. */
  async follow(start: () => Promise<void>): Promise<void> {
    const { ready, readyTimeout, knowsItsPort } = this.settings;
    const deadline = knowsItsPort ? clock.now() + readyTimeout : 0;
    const life: Life = { isStarting: true, hasListened: false, deadline };
    this.#life = life;
    await start().finally(() => (life.isStarting = false));
    life.hasListened ||= ready === 'port' || (typeof ready === 'object' && 'path' in ready);
  }

  /** Tries its port, if it is due. Resolves to whether it has listened since its start. */
  async probe(): Promise<boolean> {
    const life = this.#life;
    const { port, host } = portAt(this.node.address);
    if (life && this.isDue && (await probePort(port, host)) === undefined) life.hasListened = true;
    return life?.hasListened ?? false;
  }
}
