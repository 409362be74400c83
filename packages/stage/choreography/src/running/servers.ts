import { rm } from 'node:fs/promises';
import type { Trace } from '@rehearsal/core';
import { ReservedPorts, Watchdog, type LocalProcessOptions } from '@rehearsal/deployers';
import { hostInUrl } from '@rehearsal/http';
import { checkDuration, formatValue, lazy, makeTemporaryFolder } from '@rehearsal/support';
import type { Definition } from '../definition/definition';
import type { ServerHole, ServerPlan } from '../definition/server-plan';
import { fillTemplate, valueOfVariable, type Template } from '../definition/template';
import { AddressNode } from '../nodes/address-node';
import { readinessAt } from '../nodes/await-ready';
import { LOOPBACK } from '../nodes/launch';
import { DEFAULT_READY_TIMEOUT, type NodeSettings } from '../nodes/node-settings';
import { NodeStarter } from '../nodes/node-starter';
import { ProcessNode } from '../nodes/process-node';
import type { ServiceNode } from '../nodes/service-node';
import { environmentOf, fillOwn, Server, type OwnPlace } from '../servers/server';
import { allDone } from './all-done';
import type { Containers } from './containers';
import type { Journal } from './journal';
import type { Part } from './part';

export interface ServerSurroundings {
  readonly definition: Definition;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly containers: Containers;
}

function givenAddress({ endpoint = [], site }: ServerPlan): URL {
  const text = fillTemplate(endpoint, valueOfVariable);
  const address = /^[^/@\s]+:\d+$/.test(text) ? URL.parse(`http://${text}`) : null;
  if (address) return address;
  throw site
    .at('endpoint')
    .error(`expected only a host and a port, such as localhost:5432, not ${formatValue(text)}.`);
}

function settingsOf({ title, description }: ServerPlan, ownPort: number | undefined): NodeSettings {
  const { ready = 'port', readyTimeout = DEFAULT_READY_TIMEOUT } = description;
  const isChecked = typeof ready === 'object' && 'command' in ready;
  return {
    ...{ title, ownPort, http2: false, knowsItsPort: true },
    ready: isChecked || (ready === 'healthy' && ownPort !== undefined) ? 'port' : ready,
    readyTimeout: checkDuration('readyTimeout', readyTimeout),
  };
}

/** The dependencies, and the brokers that the run starts. They are up before anything connects, and outlast it. */
export class Servers implements Part {
  readonly #servers = new Map<string, Server>();
  readonly #watchdog = new Watchdog();
  readonly #starter = new NodeStarter();
  readonly #ports = new ReservedPorts();
  readonly #folders: string[] = [];

  constructor(private readonly surroundings: ServerSurroundings) {}

  get hasLostState(): boolean {
    return [...this.#servers.values()].some(({ isFresh }) => isFresh);
  }

  async open(): Promise<void> {
    for (const plan of this.surroundings.definition.servers)
      this.#servers.set(plan.name, await this.#create(plan));
    await this.surroundings.journal.unlessOneDies(
      Promise.all([...this.#servers.values()].map((server) => server.start())),
    );
  }

  async reset(): Promise<void> {
    const hasSetUp = this.surroundings.definition.options.setUp !== undefined;
    await allDone(
      [...this.#servers.values()].map(async (server) => {
        if (!server.node.isRunning) await server.start();
        await server.reset();
        server.isFresh ||= hasSetUp && server.plan.reset !== undefined;
      }),
    );
  }

  noteSetUp(): void {
    for (const server of this.#servers.values()) server.isFresh = false;
  }

  /** Calls off the starts that are under way, which the stage would otherwise wait for. */
  abandonStarts(): Promise<void> {
    return this.#starter.end();
  }

  async close(): Promise<void> {
    await this.#starter.end();
    try {
      await allDone([...this.#servers.values()].map(({ node }) => node.stop()));
    } finally {
      this.#ports.release();
      await allDone(this.#folders.splice(0).map((folder) => rm(folder, { recursive: true, force: true })));
    }
  }

  named(name: string): Server | undefined {
    return this.#servers.get(name);
  }

  urlOfBroker(name: string, template: Template<ServerHole>): string {
    const server = this.named(name);
    if (server === undefined)
      return fillTemplate(template, (hole) => (hole.kind === 'variable' ? valueOfVariable(hole) : ''));
    const url = fillOwn(template, { ...server.place, host: hostInUrl(server.place.host) });
    return this.surroundings.containers.withLogin(server.plan, url);
  }

  async #create(plan: ServerPlan): Promise<Server> {
    const ownPort = plan.command && (await this.#ports.take());
    const folder = lazy(() => {
      const made = makeTemporaryFolder('server');
      this.#folders.push(made);
      return made;
    });
    const settings = settingsOf(plan, ownPort);
    const place = { host: LOOPBACK, port: ownPort ?? plan.containerPort ?? 0, folder };
    return new Server(plan, await this.#nodeOf(plan, settings, place), {
      folder,
      timeout: settings.readyTimeout,
      watchdog: this.#watchdog,
      redactor: this.surroundings.trace.redactor,
      start: (node) => this.#starter.start(node),
    });
  }

  async #nodeOf(plan: ServerPlan, settings: NodeSettings, place: OwnPlace): Promise<ServiceNode> {
    const { trace, journal, containers } = this.surroundings;
    const { name, command, endpoint, description } = plan;
    if (endpoint) return new AddressNode(givenAddress(plan), settings);
    const env = environmentOf(plan, place);
    if (command === undefined) return containers.serverNode(plan, settings, env);
    const address = new URL(`http://${LOOPBACK}:${place.port}`);
    // Its output stays out of the journal, where a database's log would crowd out the messages.
    const options: LocalProcessOptions = {
      ...{ name: settings.title, env, cwd: description.cwd, readyTimeout: settings.readyTimeout },
      command: command.map((word) => fillOwn(word, place)),
      ready: readinessAt(address, settings),
      watchdog: this.#watchdog,
      redactor: trace.redactor,
      onDeath: (error) => journal.noteDeath(name, error),
    };
    return new ProcessNode(address, () => options, settings);
  }
}
