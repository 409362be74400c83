import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { clock, entryFile, type ProcessError } from '@rehearsal/support';
import type { Project } from '../project';
import { findRuntime, type Runtime } from './runtimes';
import { Tunnel, type Message } from './tunnel';

const KEPT = 4000;

export interface Destination {
  readonly host: string;
  readonly port: number;
  /** Whether it is in the project's network, and not on this machine. */
  readonly isInside?: boolean;
}

export interface RelayOptions {
  /** The names that it has in the project's network. */
  readonly hosts: readonly string[];
  /** Where a connection from this IP address to this port leads. With nowhere, it is reset. */
  readonly route: (from: string, port: number) => Promise<Destination | undefined>;
  readonly onDeath: (error: ProcessError) => void;
}

const runtimes = new WeakMap<Project, Promise<Runtime>>();

/**
 * A container that answers to some host names, and passes each connection to this process over the engine's attached
 * streams. So nothing of ours listens beyond loopback, and it matters not where the engine runs.
 */
export class Relay {
  readonly #tunnel: Tunnel;
  readonly #questions = new Map<number, (isYes: boolean) => void>();
  readonly #child;
  readonly #ended: Promise<void>;
  #mayLookUp: ((from: string, name: string) => Promise<boolean>) | undefined;
  #address: string | undefined;
  #asked = 0;
  #complaints = '';
  #state: 'starting' | 'up' | 'over' = 'starting';

  private constructor(
    private readonly project: Project,
    runtime: Runtime,
    private readonly options: RelayOptions,
  ) {
    const [program = '', ...args] = [
      ...project.options.tools.engine,
      // A log would put every byte that passes on the disk.
      ...['run', '--interactive', '--log-driver=none', `--network=${project.name}`, ...project.labels],
      ...options.hosts.map((host) => `--network-alias=${host}`),
      ...[...runtime, '-e', readFileSync(entryFile('relay'), 'utf8')],
    ];
    const child = (this.#child = spawn(program, args, {
      env: process.env,
      windowsHide: true,
      detached: process.platform !== 'win32',
    }));
    const release =
      child.pid === undefined ? undefined : project.watchdog.guard({ pid: child.pid, began: clock.now() });
    child.on('error', () => undefined);
    child.stdin.on('error', () => undefined);
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.#complaints = (this.#complaints + text).slice(-KEPT)));
    this.#tunnel = new Tunnel(child.stdout, child.stdin, (id, message) => this.#hear(id, message));
    this.#ended = new Promise((resolve) => {
      child.once('close', () => {
        release?.();
        if (this.#state === 'up') options.onDeath(this.#failure('ended, unasked'));
        this.#state = 'over';
        for (const answer of this.#questions.values()) answer(false);
        resolve();
      });
    });
  }

  /** The project must have its network. */
  static async start(project: Project, options: RelayOptions): Promise<Relay> {
    const runtime = runtimes.get(project) ?? findRuntime(project);
    runtimes.set(project, runtime);
    const found = await runtime;
    if (project.isOver) throw project.failure('', []);
    return new Relay(project, found, options);
  }

  async listen(ports: readonly number[]): Promise<void> {
    if (!(await this.#ask({ kind: 'listen', ports })))
      throw this.#failure(
        'did not start. Its image needs only Node, and REHEARSAL_RELAY_IMAGE can name another',
      );
    if (this.#state === 'starting') this.#state = 'up';
  }

  /** Makes it a DNS server, and gives its IP address. `mayLookUp` is told that of the container that asks. */
  async serveNames(mayLookUp: (from: string, name: string) => Promise<boolean>): Promise<string> {
    this.#mayLookUp = mayLookUp;
    if ((await this.#ask({ kind: 'serve-names' })) && this.#address) return this.#address;
    throw this.#failure('could not listen for DNS queries');
  }

  /** Tried from inside the network, since a published port accepts connections whether or not its container does. */
  accepts(host: string, port: number): Promise<boolean> {
    return this.#ask({ kind: 'probe', host, port });
  }

  /** Its container is left for the project to remove. */
  async close(): Promise<void> {
    this.#state = 'over';
    this.#child.kill('SIGKILL');
    for (const stream of this.#child.stdio) stream?.destroy();
    await this.#ended;
  }

  #ask(question: Message): Promise<boolean> {
    if (this.#state === 'over') return Promise.resolve(false);
    const id = ++this.#asked;
    this.#tunnel.tell(id, question);
    return new Promise<boolean>((resolve) => this.#questions.set(id, resolve)).finally(() =>
      this.#questions.delete(id),
    );
  }

  #hear(id: number, message: Message): void {
    if (message.kind === 'answer') {
      this.#address ??= message.address;
      this.#questions.get(id)?.(message.isYes);
    }
    if (message.kind === 'look-up')
      void this.#mayLookUp?.(message.from, message.name).then((isYes) =>
        this.#tunnel.tell(id, { kind: 'answer', isYes }),
      );
    if (message.kind === 'accepted') void this.#pass(id, message.from, message.port);
  }

  async #pass(id: number, from: string, port: number): Promise<void> {
    const destination = await this.options.route(from, port).catch(() => undefined);
    if (destination === undefined || this.#state === 'over') return this.#tunnel.refuse(id);
    const { host, port: to, isInside } = destination;
    if (isInside) return this.#tunnel.tell(id, { kind: 'divert', host, port: to });
    this.#tunnel.join(id, connect({ host, port: to, allowHalfOpen: true, noDelay: true }));
  }

  #failure(whatHappened: string): ProcessError {
    return this.project.failure(
      `The relay for ${this.options.hosts.join(', ')} ${whatHappened}`,
      this.#complaints.split('\n'),
    );
  }
}
