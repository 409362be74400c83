import { channel } from 'node:diagnostics_channel';
import { once } from 'node:events';
import type { EventLoopUtilization } from 'node:perf_hooks';
import { Worker } from 'node:worker_threads';
import { entryFile } from '@rehearsal/core';
import type { Acknowledgement, NodeList } from './balancer-messages';

/** Running balancers answer on this channel, so that an experiment can watch them without being handed each. */
const ROLL_CALL = 'choreo-rehearsal:balancers';

/** Shares requests between nodes, one by one, on a thread of its own. */
export class Balancer {
  readonly #worker = new Worker(entryFile('balancer-worker'), { execArgv: [] });
  readonly #rollCall = channel(ROLL_CALL);
  readonly #answer = (found: unknown): void => void (found as Balancer[]).push(this);
  #port = 0;

  private constructor(readonly role: string) {}

  static async start(role: string): Promise<Balancer> {
    const balancer = new Balancer(role);
    await balancer.#acknowledgement();
    balancer.#rollCall.subscribe(balancer.#answer);
    return balancer;
  }

  /** Those that this process has started and not stopped. */
  static running(): Balancer[] {
    const found: Balancer[] = [];
    channel(ROLL_CALL).publish(found);
    return found;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** How long its thread has been busy and idle so far. */
  activity(): EventLoopUtilization {
    return this.#worker.performance.eventLoopUtilization();
  }

  /** Resolves when the nodes that were left out have answered their last request, or had five seconds to. */
  async setNodes(urls: readonly string[]): Promise<void> {
    this.#worker.postMessage({ origins: urls.map((url) => new URL(url).origin) } satisfies NodeList);
    await this.#acknowledgement();
  }

  async stop(): Promise<void> {
    this.#rollCall.unsubscribe(this.#answer);
    await this.#worker.terminate();
  }

  async #acknowledgement(): Promise<void> {
    const [{ port }] = (await once(this.#worker, 'message')) as [Acknowledgement];
    this.#port = port;
  }
}
