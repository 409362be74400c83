import { findListener, probe, type ReadinessCheck } from '@rehearsal/deployers';
import { hostInUrl } from '@rehearsal/http';
import { clock } from '@rehearsal/support';
import { portAt, readinessAt } from './await-ready';
import type { FixedPort } from './fixed-port';
import type { NodeSettings } from './node-settings';

const POLL = 10;

interface Life {
  isStarting: boolean;
  hasListened: boolean;
  deadline: number;
}

/**
 * Knows whether a node that we start has yet to listen, and moves its address to the loopback and port at which it does. Being
 * ready does not tell: a worker never listens.
 */
export class PortWatch {
  /** Undefined once the node has said itself where it listens. */
  fixed: FixedPort | undefined;
  #life: Life | undefined;

  constructor(
    private readonly node: { address: URL; readonly isRunning: boolean },
    private readonly settings: NodeSettings,
  ) {
    this.fixed = settings.fixedPort;
  }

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

  /** For a node with a fixed port, whose address is known only once it listens. */
  get readiness(): ReadinessCheck | undefined {
    const { fixed, node, settings } = this;
    const { ready } = settings;
    if (fixed === undefined || !(ready === 'port' || (typeof ready === 'object' && !('output' in ready))))
      return undefined;
    const check = async (): Promise<string | undefined> => {
      if (!(await this.probe())) return fixed.lacking;
      const wanted = ready === 'port' ? undefined : readinessAt(node.address, settings);
      return wanted && !('output' in wanted) ? probe(wanted) : undefined;
    };
    return { check };
  }

  /** Follows one start. */
  async follow(start: () => Promise<void>): Promise<void> {
    const deadline = clock.now() + this.settings.readyTimeout;
    const life: Life = { isStarting: true, hasListened: false, deadline };
    this.#life = life;
    try {
      await start().finally(() => (life.isStarting = false));
    } catch (error) {
      throw this.fixed && !life.hasListened ? await this.fixed.explain(error) : error;
    }
    await this.probe();
  }

  /** Tries its port, if it is unseen. Resolves to whether it has listened since its start. */
  async probe(): Promise<boolean> {
    const life = this.#life;
    if (life === undefined || !this.isUnseen) return life?.hasListened ?? false;
    const { address } = this.node;
    const found = await (this.fixed ? this.fixed.locate() : this.#locate(address));
    if (found === undefined || this.node.address !== address) return life.hasListened;
    const host = hostInUrl(found.host);
    if (address.hostname !== host || portAt(address, this.settings).port !== found.port)
      this.node.address = new URL(`http://${host}:${found.port}`);
    return (life.hasListened = true);
  }

  /** Waits until it listens, or its time is up. */
  async untilListening(): Promise<void> {
    while (this.isDue && !(await this.probe())) await clock.sleep(POLL);
  }

  async #locate(address: URL): Promise<{ host: string; port: number } | undefined> {
    const { port, host: wanted } = portAt(address, this.settings);
    const host = await findListener(port, wanted);
    return host === undefined ? undefined : { host, port };
  }
}
