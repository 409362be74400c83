import { PortTurn, takenLoopbacks } from '@rehearsal/deployers';
import { UsageError } from '@rehearsal/support';
import type { Journal } from '../running/journal';
import { FixedPort } from './fixed-port';

/** The fixed ports of a run's services. The run has its turn at each for as long as a service may really bind it. */
export class FixedPorts {
  readonly #users: FixedPort[] = [];
  readonly #strangers = new Map<number, readonly string[]>();
  readonly #abandon = new AbortController();
  #taking: Promise<void> | undefined;
  #turn: PortTurn | undefined;

  /** @param run What stands for the run in its turns. */
  constructor(
    private readonly run: object,
    private readonly journal: Journal,
  ) {}

  add(service: string, port: number, reserved: number): FixedPort {
    const users = (): FixedPort[] => this.#users.filter((one) => one.port === port);
    const user: FixedPort = new FixedPort(service, port, reserved, {
      others: () => users().filter((other) => other !== user),
      strangers: () => this.#strangers.get(port) ?? [],
      onMoved: () => {
        if (users().every(({ use }) => use === 'moved')) this.#turn?.giveBack(port);
      },
      onClash: (error) => this.journal.noteDeath(service, error),
    });
    this.#users.push(user);
    return user;
  }

  /** Before any service starts. */
  takeTurn(): Promise<void> {
    return (this.#taking ??= this.#take());
  }

  async stopWaiting(): Promise<void> {
    this.#abandon.abort(new UsageError('The run was stopped while it waited for its turn at a fixed port.'));
    await Promise.allSettled([this.#taking]);
  }

  close(): void {
    this.#turn?.end();
  }

  async #take(): Promise<void> {
    const ports = [...new Set(this.#users.map(({ port }) => port))];
    this.#turn = await PortTurn.take(this.run, ports, { signal: this.#abandon.signal });
    for (const port of ports) this.#strangers.set(port, await takenLoopbacks(port));
  }
}
