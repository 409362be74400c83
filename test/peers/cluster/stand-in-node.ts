import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane } from './control-plane';

interface Pod {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly containers: readonly { readonly command: readonly string[] }[] };
}

const READY = JSON.stringify({
  status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
});

/**
 * Stands in for the kubelet and for a Service, which need a container runtime. It runs each pod's command as a
 * process, and reports the pod ready when the process prints its port.
 */
export class StandInNode {
  readonly #processes = new Map<string, ChildProcess>();
  readonly #ports = new Map<string, number>();
  readonly #loop: Promise<void>;
  #isStopping = false;
  #turn = 0;

  constructor(
    private readonly cluster: ControlPlane,
    private readonly namespace: string,
  ) {
    this.#loop = this.#watch();
  }

  /** A server that hands requests to the ready pods in turn. */
  service(): http.Server {
    return http.createServer((request, response) => {
      const port = [...this.#ports.values()][this.#turn++ % this.#ports.size];
      if (port === undefined) return void response.writeHead(503).end();
      const { method, headers, url: path } = request;
      const onward = http.request({ host: '127.0.0.1', port, method, headers, path }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    });
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#loop.finally(() => this.#endAllBut([]));
  }

  async #watch(): Promise<void> {
    while (!this.#isStopping) {
      const { items } = JSON.parse(await this.#kubectl('get', 'pods', '--output=json')) as { items: Pod[] };
      this.#endAllBut(items.map(({ metadata }) => metadata.name));
      await Promise.all(
        items.filter(({ metadata }) => !this.#processes.has(metadata.name)).map((pod) => this.#run(pod)),
      );
      await sleep(200);
    }
  }

  #kubectl(...args: string[]): Promise<string> {
    return this.cluster.kubectl(`--namespace=${this.namespace}`, ...args);
  }

  async #run({ metadata: { name }, spec }: Pod): Promise<void> {
    const [program = '', ...args] = spec.containers[0]?.command ?? [];
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    this.#processes.set(name, child);
    const [port] = (await Promise.race([once(child.stdout, 'data'), once(child.stdout, 'end')])) as [Buffer?];
    if (port === undefined) return;
    this.#ports.set(name, Number(port));
    // The pod may have been deleted meanwhile.
    await this.#kubectl(
      'patch',
      'pod',
      name,
      '--subresource=status',
      '--type=merge',
      `--patch=${READY}`,
    ).catch(() => '');
  }

  #endAllBut(names: readonly string[]): void {
    for (const [name, child] of this.#processes) {
      if (names.includes(name)) continue;
      child.kill();
      this.#processes.delete(name);
      this.#ports.delete(name);
    }
  }
}
