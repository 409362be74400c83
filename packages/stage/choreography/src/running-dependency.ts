import { noteTestAction, type Problem } from '@rehearsal/core';
import { checkDuration, checkOptionNames, UsageError } from '@rehearsal/support';
import type { Journal } from './running/journal';
import type { Line } from './servers/line';
import type { Server } from './servers/server';

const FAULT_NAMES = { cut: 'The cut', stall: 'The stall', delay: 'The delay' };

/** A database, or another plain TCP server of a run. Each `service` below may also be a role, for all its services. */
export class RunningDependency {
  readonly name: string;
  readonly #server: () => Server;
  readonly #linesOf: (service: string) => Line[];
  readonly #journal: Journal;
  /** Each with the lines that were given the fault together with it. */
  readonly #faulted = new Map<Line, readonly Line[]>();
  #unfired: string[] = [];

  /** @internal */
  constructor(name: string, server: () => Server, linesOf: (service: string) => Line[], journal: Journal) {
    this.name = name;
    this.#server = server;
    this.#linesOf = linesOf;
    this.#journal = journal;
  }

  /** For the test's own client, which no fault touches. */
  get host(): string {
    return this.#server().place.host;
  }

  get port(): number {
    return this.#server().place.port;
  }

  get isRunning(): boolean {
    return this.#server().node.isRunning;
  }

  /** The last lines that it printed. */
  get output(): readonly string[] {
    return this.#server().node.output?.() ?? [];
  }

  /** Breaks a service's connections. With `reconnect: false`, it stays out until `restore`. */
  cut(service: string, options: { readonly reconnect?: boolean | undefined } = {}): void {
    checkOptionNames('cut', options, ['reconnect']);
    const { reconnect = true } = options;
    if (reconnect && !this.#linesOf(service).some(({ isConnected }) => isConnected)) {
      throw new UsageError(
        `"${service}" is not connected to "${this.name}", so there is nothing to cut. To keep it out, pass { reconnect: false }.`,
      );
    }
    this.#change(service, `was cut off from ${this.name} by the test`, (line) => line.cut(!reconnect));
  }

  /** Keeps a service's connections open and lets nothing through, until `restore`. */
  stall(service: string): void {
    this.#change(service, `had its connections to ${this.name} stalled by the test`, (line) => line.stall());
  }

  /** Makes each reply reach a service this much later, until `restore`. */
  delay(service: string, milliseconds: number): void {
    checkDuration('The delay', milliseconds);
    this.#change(
      service,
      `had its replies from ${this.name} delayed by ${milliseconds} ms by the test`,
      (line) => line.delay(milliseconds),
    );
  }

  /** Ends a service's faults. What was held back goes on. */
  restore(service: string): void {
    this.#unfired.push(...this.#neverFired(this.#linesOf(service)));
    this.#change(service, `had its connections to ${this.name} restored by the test`, (line) =>
      line.restore(),
    );
  }

  /** Ends it without warning, as a crash would. The next reset starts it again. */
  async kill(): Promise<void> {
    await this.#ours('was killed by the test').node.kill();
  }

  /** Stops it if it runs, starts it, and resolves when it is ready. */
  async restart(): Promise<void> {
    const server = this.#ours('is being started again');
    await server.node.stop();
    await server.start();
  }

  /** @internal */
  problems(): Problem[] {
    return [...this.#unfired, ...this.#neverFired([...this.#faulted.keys()])];
  }

  /** @internal */
  reset(): void {
    for (const line of this.#faulted.keys()) line.restore();
    this.#faulted.clear();
    this.#unfired = [];
  }

  /** A role's fault has fired if one of its services has met it. */
  #neverFired(lines: readonly Line[]): string[] {
    return lines.flatMap((line) =>
      [...line.faults]
        .filter(([name]) => !this.#faulted.get(line)?.some((peer) => peer.faults.get(name)?.hasFired))
        .map(
          ([name]) =>
            `${FAULT_NAMES[name]} between "${line.service}" and "${this.name}" never fired: no traffic met it.`,
        ),
    );
  }

  #change(service: string, event: string, change: (line: Line) => void): void {
    const lines = this.#linesOf(service);
    noteTestAction();
    for (const line of lines) {
      this.#journal.noteEvent(line.service, event);
      this.#faulted.set(line, lines);
      change(line);
    }
  }

  #ours(event: string): Server {
    const server = this.#server();
    if (server.plan.endpoint !== undefined)
      throw new UsageError(
        `The dependency "${this.name}" is only an address, so the test cannot stop or start it.`,
      );
    noteTestAction();
    this.#journal.noteEvent(this.name, event);
    return server;
  }
}
