import type { Problem } from '@rehearsal/core';
import { clock, suggest, UsageError } from '@rehearsal/support';
import type { ListenOptions } from '@rehearsal/transport';
import { misnamed } from '../definition/cast';
import type { Definition } from '../definition/definition';
import { isStartedByRun, type ServicePlan } from '../definition/service-plan';
import { RunningDependency } from '../running-dependency';
import { Line } from '../servers/line';
import type { Server } from '../servers/server';
import { allDone } from './all-done';
import type { Journal } from './journal';
import type { Part } from './part';
import type { Servers } from './servers';
import { QUIET_FOR } from './wind-down';

const LONGEST_DRAIN = 1000;

/** Each service's own way to each dependency that it may use, which is where faults are injected. */
export class Dependencies implements Part {
  readonly all: RunningDependency[];
  readonly #lines = new Map<string, Line[]>();

  constructor(
    private readonly definition: Definition,
    private readonly users: readonly ServicePlan[],
    private readonly servers: Servers,
    journal: Journal,
    private readonly network: ListenOptions,
  ) {
    this.all = definition.cast.dependencies.map(
      (name) =>
        new RunningDependency(
          name,
          () => this.#server(name),
          (user) => this.#linesOf(name, user),
          journal,
        ),
    );
  }

  async open(): Promise<void> {
    for (const { name } of this.all) {
      const hasAddress = this.definition.addresses.some(({ owner }) => owner.name === name);
      const lines = this.users
        .filter(
          ({ player, references }) =>
            (hasAddress && isStartedByRun(player.service)) ||
            references.some((to) => to.kind === 'dependency' && to.dependency === name),
        )
        .map(({ player }) => new Line(player.name, () => this.#server(name).place));
      this.#lines.set(name, lines);
      await allDone(
        lines.map((line) => line.open(`The way from "${line.service}" to "${name}"`, this.network)),
      );
    }
  }

  /**
   * What was held back goes on, since many clients never recover from a lost connection. It must have arrived before the
   * servers are reset, or the next test would find what it wrote.
   */
  async reset(): Promise<void> {
    const holding = [...this.#lines.values()].flat().filter(({ isHolding }) => isHolding);
    for (const dependency of this.all) dependency.reset();
    if (holding.length === 0) return;
    const deadline = clock.now() + LONGEST_DRAIN;
    do await clock.sleep(QUIET_FOR);
    while (clock.now() < deadline && holding.some(({ lastMove }) => clock.now() - lastMove < QUIET_FOR));
  }

  problems(): Problem[] {
    return this.all.flatMap((dependency) => dependency.problems());
  }

  async close(): Promise<void> {
    await allDone([...this.#lines.values()].flat().map((line) => line.close()));
  }

  urlFor(dependency: string, service: string): string {
    return `tcp://${this.#linesOf(dependency, service).find((line) => line.service === service)?.authority}`;
  }

  named(name: string): RunningDependency {
    const found = this.all.find((dependency) => dependency.name === name);
    if (found) return found;
    throw new UsageError(
      `There is no dependency "${name}". ${suggest(name, this.definition.cast.dependencies)}`,
    );
  }

  #server(name: string): Server {
    const server = this.servers.named(name);
    if (server) return server;
    throw new UsageError(`The dependency "${name}" has not started.`);
  }

  #linesOf(dependency: string, user: string): Line[] {
    const services = this.definition.cast.playersNamed(user, misnamed).map(({ name }) => name);
    const lines = this.#lines.get(dependency)?.filter(({ service }) => services.includes(service)) ?? [];
    if (lines.length > 0) return lines;
    const isStarted = this.users.some(({ player }) => services.includes(player.name));
    const why = isStarted
      ? `it is not given \${${dependency}.port}, and cannot dial an address of it`
      : 'it is mocked';
    throw new UsageError(`"${user}" has no connection to "${dependency}" in this run: ${why}.`);
  }
}
