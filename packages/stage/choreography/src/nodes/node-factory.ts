import type { Contract } from '@rehearsal/contract';
import type { Trace } from '@rehearsal/core';
import { ReservedPorts, Watchdog, type LocalProcessOptions } from '@rehearsal/deployers';
import { serviceEndpoint } from '@rehearsal/exchange';
import { parseHttpUrl } from '@rehearsal/http';
import { checkDuration, messageOf } from '@rehearsal/support';
import type { Definition } from '../definition/definition';
import { knowsItsPort, readinessOf, type ServicePlan } from '../definition/service-plan';
import { fillTemplate, valueOfVariable } from '../definition/template';
import type { Containers } from '../running/containers';
import type { ContractShelf } from '../running/contract-shelf';
import type { Journal } from '../running/journal';
import { AddressNode } from './address-node';
import { readinessAt } from './await-ready';
import { FixedPorts } from './fixed-ports';
import { FunctionNode } from './function-node';
import { LOOPBACK, type Launch } from './launch';
import { DEFAULT_READY_TIMEOUT, type NodeSettings } from './node-settings';
import { ProcessNode } from './process-node';
import type { ServiceNode } from './service-node';

export interface NodeSurroundings {
  readonly definition: Definition;
  readonly trace: Trace;
  readonly journal: Journal;
  readonly containers: Containers;
  readonly launch: (plan: ServicePlan, port: number) => Launch;
}

function givenAddress({ player, endpoint }: ServicePlan, contract: Contract | undefined): URL {
  const text = endpoint && fillTemplate(endpoint, valueOfVariable);
  try {
    return contract === undefined ? parseHttpUrl(text ?? '', 'It') : serviceEndpoint(contract, text);
  } catch (error) {
    throw player.site.at('endpoint').error(messageOf(error), { cause: error });
  }
}

/** Makes the nodes of one run, and keeps their ports until it is closed. */
export class NodeFactory {
  readonly fixedPorts: FixedPorts;
  readonly #watchdog = new Watchdog();
  readonly #ports = new ReservedPorts();

  constructor(private readonly surroundings: NodeSurroundings) {
    this.fixedPorts = new FixedPorts(surroundings.trace, surroundings.journal);
  }

  async create(plan: ServicePlan, contracts: ContractShelf, name = plan.player.name): Promise<ServiceNode> {
    const { definition, trace, journal, launch, containers } = this.surroundings;
    const { start, cwd, http2, readyTimeout = DEFAULT_READY_TIMEOUT } = plan.player.service.options;
    const isOurs = (start ?? plan.command) !== undefined;
    const port = isOurs ? await this.#ports.take() : undefined;
    const { port: stated } = plan.player.service.options;
    // A service is copied only if its port was moved.
    const mayBind =
      stated !== undefined && port !== undefined && !plan.isContainer && name === plan.player.name;
    const settings: NodeSettings = {
      title: `The service "${name}"`,
      ready: readinessOf(plan, definition.isCalled(plan.player), contracts.servicesOf(plan.player)),
      readyTimeout: checkDuration('readyTimeout', readyTimeout),
      http2,
      ownPort: port,
      fixedPort: mayBind ? this.fixedPorts.add(name, stated, port) : undefined,
      knowsItsPort: knowsItsPort(plan),
    };
    if (plan.isContainer) return containers.serviceNode(plan, name, settings, launch);
    if (port === undefined) return new AddressNode(givenAddress(plan, contracts.of(plan.player)), settings);

    const address = new URL(`http://${LOOPBACK}:${port}`);
    if (start) {
      const prepare = (): Launch => {
        const filled = launch(plan, port);
        trace.redactor.learn(filled.env);
        return filled;
      };
      return new FunctionNode(start, prepare, address, settings);
    }
    const options = (): LocalProcessOptions => {
      const { command, env } = launch(plan, port);
      return {
        ...{ name: settings.title, command, env, cwd, readyTimeout },
        ready: readinessAt(address, settings),
        watchdog: this.#watchdog,
        redactor: trace.redactor,
        onOutput: ({ text }) => journal.noteOutput(name, text),
        onDeath: (error) => journal.noteDeath(name, error),
      };
    };
    return new ProcessNode(address, options, settings);
  }

  close(): void {
    this.fixedPorts.close();
    this.#ports.release();
  }
}
