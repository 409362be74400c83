import { findListener, LOOPBACKS, SocketOwners, takenLoopbacks } from '@rehearsal/deployers';
import { clock, messageOf, ProcessError } from '@rehearsal/support';

/** To ask the system is dear on some, so it is given this many times as long to rest. */
const REST = 4;

/** What one user of a fixed port knows of the rest of its run. */
export interface PortCompany {
  /** Those with the same port. */
  others(): FixedPort[];
  /** The loopback addresses at which the port was taken before any service started. */
  strangers(): readonly string[];
  onMoved(): void;
  /** The system has let a command listen beside another program, so its calls could go to either. */
  onClash(error: Error): void;
}

/** The loopback addresses that lead to a listener. One on `::` may take IPv6 alone. */
function loopbacksOf(host: string): string[] {
  return LOOPBACKS.filter((one) => one === host || host === '::' || (host === '0.0.0.0' && one !== '::1'));
}

/** The port that a node listens on whatever it is told, unless a preload moves it to the one that the run reserved. */
export class FixedPort {
  /** Undefined until it has listened. */
  use: 'bound' | 'moved' | undefined;
  /** The process that it runs in, or under. */
  leader: () => number | undefined = () => undefined;
  readonly #owners = new SocketOwners(() => [this.leader() ?? []].flat());
  #restUntil = 0;
  #hasClashed = false;

  constructor(
    readonly service: string,
    readonly port: number,
    private readonly reserved: number,
    private readonly company: PortCompany,
  ) {}

  get lacking(): string {
    return `none of its processes accepts connections on its port ${this.port}, or on ${this.reserved}, at a loopback address`;
  }

  /** Where it listens now. */
  async locate(): Promise<{ host: string; port: number } | undefined> {
    const movedTo = await findListener(this.reserved);
    if (this.use !== 'moved') {
      if (movedTo === undefined) await clock.sleep(Math.max(0, this.#restUntil - clock.now()));
      const host = await this.#boundHost();
      if (host !== undefined) return { host, port: this.port };
    }
    if (movedTo === undefined || this.use === 'bound') return undefined;
    this.use = 'moved';
    this.company.onMoved();
    return { host: movedTo, port: this.reserved };
  }

  /** For a node that has failed before it listened: its error, which names whoever has its port. */
  async explain<Failure>(error: Failure): Promise<Failure | ProcessError> {
    if (this.use === 'moved') return error;
    let rival: FixedPort | undefined;
    const isStrangers = this.company.strangers().length > 0;
    for (const other of isStrangers ? [] : this.company.others())
      if (other.use !== 'moved' && (await other.#owners.listenersOn(this.port)).length > 0) rival ??= other;
    if (rival === undefined && (await takenLoopbacks(this.port)).length === 0) return error;
    return new ProcessError(`${messageOf(error)}\n\n${this.#takenBy(rival)}`, { cause: error });
  }

  async #boundHost(): Promise<string | undefined> {
    const began = clock.now();
    const listeners = await this.#owners.listenersOn(this.port);
    this.#restUntil = clock.now() + REST * (clock.now() - began);
    const hosts = LOOPBACKS.filter((host) => listeners.flatMap(loopbacksOf).includes(host));
    const free = hosts.filter((host) => !this.company.strangers().includes(host));
    const rival = this.company.others().find(({ use }) => use === 'bound');
    if (hosts.length === 0) return undefined;
    if (rival !== undefined || free.length === 0) return this.#clash(rival);
    this.use = 'bound';
    for (const host of free) if (await findListener(this.port, host)) return host;
    return undefined;
  }

  /** A function shares its process, so that listener is just not its own. */
  #clash(rival: FixedPort | undefined): undefined {
    if (this.#hasClashed || this.leader() === process.pid) return;
    this.#hasClashed = true;
    const problem = `The service "${this.service}" cannot be told from another listener.`;
    this.company.onClash(new ProcessError(`${problem} ${this.#takenBy(rival)}`));
  }

  #takenBy(rival: FixedPort | undefined): string {
    return rival
      ? `Its port ${this.port} is taken by the service "${rival.service}". Tell one of them \${port}, or mock one.`
      : `Its port ${this.port} is taken by a program that is no service of this run. Stop that, or tell the service \${port}.`;
  }
}
