import { connect, createServer, type Socket } from 'node:net';
import { clock } from '@rehearsal/support';
import { breakOff, Listener, passClose, type ListenOptions } from '@rehearsal/transport';
import { Flow } from './flow';

interface Connection {
  readonly sockets: readonly Socket[];
  readonly flows: readonly Flow[];
}

export type LineFault = 'cut' | 'stall' | 'delay';

/** One service's way to a dependency. It passes the bytes on, and keeps none. */
export class Line {
  /** The faults in force, and whether any traffic has met each. */
  readonly faults = new Map<LineFault, { hasFired: boolean }>();
  /** When bytes last came, from either side. */
  lastMove = 0;
  readonly #connections = new Set<Connection>();
  #delay = 0;
  #listener: Listener | undefined;

  constructor(
    readonly service: string,
    private readonly target: () => { readonly host: string; readonly port: number },
  ) {}

  /** `host:port`, as the service is told. */
  get authority(): string {
    return this.#listener?.authority ?? '';
  }

  get isConnected(): boolean {
    return this.#connections.size > 0;
  }

  get isHolding(): boolean {
    return [...this.#connections].some(({ flows }) => flows.some(({ isHolding }) => isHolding));
  }

  async open(owner: string, options: ListenOptions): Promise<void> {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => this.#accept(socket));
    this.#listener = await Listener.open(server, owner, options);
  }

  /** @param staysOut Whether new connections are broken too. */
  cut(staysOut: boolean): void {
    if (staysOut) this.faults.set('cut', { hasFired: this.isConnected });
    this.#breakAll();
  }

  stall(): void {
    this.faults.set('stall', { hasFired: false });
  }

  delay(milliseconds: number): void {
    this.#delay = milliseconds;
    this.faults.set('delay', { hasFired: false });
    this.#advance();
  }

  restore(): void {
    this.#delay = 0;
    this.faults.clear();
    this.#advance();
  }

  async close(): Promise<void> {
    this.#breakAll();
    await this.#listener?.close();
  }

  #breakAll(): void {
    for (const { sockets } of this.#connections) for (const socket of sockets) breakOff(socket, 'reset');
    this.#connections.clear();
  }

  #advance(): void {
    for (const { flows } of this.#connections) for (const flow of flows) flow.advance();
  }

  #fire(...names: LineFault[]): void {
    for (const [name, fault] of this.faults) fault.hasFired ||= names.includes(name);
  }

  #accept(caller: Socket): void {
    caller.on('error', () => undefined);
    if (this.faults.has('cut')) {
      this.#fire('cut');
      return breakOff(caller, 'reset');
    }
    const { host, port } = this.target();
    const server = connect({ host, port, allowHalfOpen: true, noDelay: true }).on('error', () => undefined);
    const flowOf = (from: Socket, to: Socket, isDelayed: boolean): Flow => {
      const conditions = (): { isStalled: boolean; delay: number } => ({
        isStalled: this.faults.has('stall'),
        delay: isDelayed ? this.#delay : 0,
      });
      const flow = new Flow(from, to, conditions, () => {
        this.lastMove = clock.now();
        this.#fire(...(isDelayed ? (['stall', 'delay'] as const) : (['stall'] as const)));
      });
      from.on('close', () => {
        if (to.destroyed) this.#connections.delete(connection);
        else flow.after(() => passClose(from, to));
      });
      return flow;
    };
    // Only the replies are delayed, so that each round trip takes as much longer as the test has said.
    const flows = [flowOf(caller, server, false), flowOf(server, caller, true)];
    const connection: Connection = { sockets: [caller, server], flows };
    this.#connections.add(connection);
  }
}
