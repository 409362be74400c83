import type { Redactor } from '@rehearsal/core';
import { runToEnd, type Watchdog } from '@rehearsal/deployers';
import { hostToDial } from '@rehearsal/http';
import { clock, ProcessError } from '@rehearsal/support';
import type { ServerCommand, ServerHole, ServerPlan } from '../definition/server-plan';
import { fillTemplate, valueOfVariable, type Template } from '../definition/template';
import { LOOPBACK } from '../nodes/launch';
import type { ServiceNode } from '../nodes/service-node';

const POLL = 100;

/** What a server's own templates stand for. */
export interface OwnPlace {
  readonly host: string;
  readonly port: number;
  readonly folder: () => string;
}

export function fillOwn(template: Template<ServerHole>, { host, port, folder }: OwnPlace): string {
  return fillTemplate(template, (hole) => {
    if (hole.kind === 'variable') return valueOfVariable(hole);
    return hole.part === 'folder' ? folder() : String({ host, port }[hole.part]);
  });
}

export function environmentOf({ env }: ServerPlan, place: OwnPlace): Record<string, string> {
  return Object.fromEntries([...env].map(([name, template]) => [name, fillOwn(template, place)]));
}

export interface ServerTools {
  readonly folder: () => string;
  readonly timeout: number;
  readonly watchdog: Watchdog;
  readonly redactor: Redactor;
  readonly start: (node: ServiceNode) => Promise<void>;
}

/** A dependency, or a broker that the run starts, with the commands that look after it. */
export class Server {
  /** Whether it has lost the state that the set-up calls gave it. */
  isFresh = true;

  constructor(
    readonly plan: ServerPlan,
    readonly node: ServiceNode,
    private readonly tools: ServerTools,
  ) {}

  /** As this process reaches it. */
  get place(): OwnPlace {
    const { address } = this.node;
    return { host: hostToDial(address), port: Number(address.port || 80), folder: this.tools.folder };
  }

  async start(): Promise<void> {
    this.isFresh = true;
    await this.tools.start(this.node);
    await this.#untilChecked();
    await this.#perform('init');
  }

  async reset(): Promise<void> {
    await this.#perform('reset');
  }

  async #untilChecked(): Promise<void> {
    const { check, title } = this.plan;
    if (check === undefined) return;
    const { timeout } = this.tools;
    const deadline = clock.now() + timeout;
    for (let failure; (failure = await this.#run(check)) !== undefined; await clock.sleep(POLL)) {
      if (!this.node.isRunning) throw new ProcessError(`${title} ended before it was ready.`);
      if (clock.now() >= deadline)
        throw new ProcessError(`${title} was not ready within ${timeout} ms: its check ${failure}`);
    }
  }

  async #perform(key: 'init' | 'reset'): Promise<void> {
    const { [key]: command, title } = this.plan;
    const failure = command && (await this.#run(command));
    if (failure) throw new ProcessError(`${title} could not be prepared: its "${key}" ${failure}`);
  }

  #run(template: ServerCommand): Promise<string | undefined> {
    const { containerPort, description } = this.plan;
    const place =
      containerPort === undefined ? this.place : { ...this.place, host: LOOPBACK, port: containerPort };
    const command = template.map((word) => fillOwn(word, place));
    const here = { command, env: environmentOf(this.plan, place), cwd: description.cwd };
    return runToEnd({ ...this.tools, ...(this.node.inside?.(command) ?? here) });
  }
}
