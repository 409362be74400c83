import { once } from 'node:events';
import { offerGauge } from '@rehearsal/load';
import { startWorker } from '@rehearsal/support';
import type { Acknowledgement, NodeList } from './balancer-messages';

/** Shares requests between nodes, one by one, on a thread of its own. Every load reports how busy it was. */
export class Balancer {
  readonly #worker = startWorker('balancer-worker', { execArgv: [] });
  #withdrawGauge: (() => void) | undefined;
  #port = 0;

  static async start(role: string): Promise<Balancer> {
    const balancer = new Balancer();
    await balancer.#acknowledgement();
    const { performance } = balancer.#worker;
    balancer.#withdrawGauge = offerGauge({
      part: 'balancer',
      role,
      read: () => performance.eventLoopUtilization(),
    });
    return balancer;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** Resolves when the nodes that were left out have answered their last request, or had five seconds to. */
  async setNodes(urls: readonly string[]): Promise<void> {
    this.#worker.postMessage({ origins: urls.map((url) => new URL(url).origin) } satisfies NodeList);
    await this.#acknowledgement();
  }

  async stop(): Promise<void> {
    this.#withdrawGauge?.();
    await this.#worker.terminate();
  }

  async #acknowledgement(): Promise<void> {
    const [{ port }] = (await once(this.#worker, 'message')) as [Acknowledgement];
    this.#port = port;
  }
}
