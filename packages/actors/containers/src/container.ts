import { LocalProcess } from '@rehearsal/deployers';
import { clock, type ProcessError } from '@rehearsal/support';
import { containerName, type ContainerPlan } from './override';
import type { Project } from './project';

const POLL = 25;
/** As long as a command has. */
const GRACE_SECONDS = 2;

export interface ContainerOptions {
  /** How errors refer to it. */
  readonly title: string;
  readonly onOutput: (line: string) => void;
  /** Called when it ends unasked, with whatever code. */
  readonly onDeath: (error: ProcessError) => void;
}

interface Inspection {
  readonly State: { readonly Running: boolean; readonly ExitCode: number };
  readonly Config: { readonly Healthcheck?: { readonly Test?: readonly string[] } };
  readonly NetworkSettings: {
    readonly Networks?: Record<string, { readonly IPAddress: string } | undefined>;
  };
}

/** One container of a project. It keeps its files from one start to the next. */
export class Container {
  readonly #name: string;
  /** Attached to it: this prints what the container prints, and ends as it ends. */
  readonly #client: LocalProcess;
  #address: Promise<string | undefined> = Promise.resolve(undefined);
  #isDismissed = true;
  #ending: Promise<void> | undefined;
  #startTime = 0;

  constructor(
    private readonly project: Project,
    readonly plan: ContainerPlan,
    private readonly options: ContainerOptions,
  ) {
    this.#name = containerName(project.name, plan);
    this.#client = new LocalProcess({
      name: options.title,
      command: [...project.options.tools.engine, 'start', '--attach', this.#name],
      watchdog: project.watchdog,
      redactor: project.options.redactor,
      onOutput: ({ text }) => options.onOutput(text),
      onDeath: (error) => void (this.#isDismissed || options.onDeath(error)),
    });
  }

  get isRunning(): boolean {
    return this.#client.isRunning && !this.#isDismissed;
  }

  /** Over all its starts, and not redacted. */
  get output(): string[] {
    return this.#client.output.map(({ text }) => text);
  }

  get outputOfThisStart(): string[] {
    return this.#client.output.filter(({ time }) => time >= this.#startTime).map(({ text }) => text);
  }

  /** Its IP address in the project's network, as soon as it has one. Undefined if it is down. */
  async address(): Promise<string | undefined> {
    return this.#client.isRunning ? this.#address : undefined;
  }

  /** It must have been created. Resolves when it runs, or has ended already. */
  async start(): Promise<void> {
    await this.#ending;
    this.#isDismissed = false;
    this.#startTime = clock.now();
    const attached = this.#client.start();
    this.#address = attached.then(() => this.#untilAddressed()).catch(() => undefined);
    await attached;
    await this.#address;
  }

  /** @param isGentle Whether it is asked first, and given time. */
  end(isGentle: boolean): Promise<void> {
    return (this.#ending ??= this.#end(isGentle).finally(() => (this.#ending = undefined)));
  }

  /** If it has ended, resolves when its death has been reported. */
  async lastWords(): Promise<void> {
    if (!this.#client.isRunning) await this.#client.stop();
    await clock.nextTurn();
  }

  async hasSucceeded(): Promise<boolean> {
    const state = (await this.#inspect())?.State;
    return state?.Running === false && state.ExitCode === 0;
  }

  /** Its health check as a command, from the Compose file or else from its image. */
  async healthCheck(): Promise<readonly string[] | undefined> {
    const { from } = this.plan;
    const stated = typeof from === 'string' ? undefined : from.healthcheck?.test;
    const [form, ...words] = stated?.length
      ? stated
      : ((await this.#inspect())?.Config.Healthcheck?.Test ?? []);
    if (form === undefined || form === 'NONE') return undefined;
    return form === 'CMD-SHELL' ? ['/bin/sh', '-c', words.join(' ')] : words;
  }

  /** The command that runs this one inside it. */
  inside(command: readonly string[]): string[] {
    return [...this.project.options.tools.engine, 'exec', this.#name, ...command];
  }

  async #end(isGentle: boolean): Promise<void> {
    if (this.#isDismissed) return;
    this.#isDismissed = true;
    // The engine cannot stop what it has not started yet.
    await this.#address;
    await this.project.ask(...(isGentle ? ['stop', '-t', String(GRACE_SECONDS)] : ['kill']), this.#name);
    const deadline = clock.now() + GRACE_SECONDS * 1000;
    while (this.#client.isRunning && clock.now() < deadline && !this.project.isOver) await clock.sleep(POLL);
    await this.#client.kill();
  }

  async #untilAddressed(): Promise<string | undefined> {
    for (; this.#client.isRunning && !this.project.isOver; await clock.sleep(POLL)) {
      const found = await this.#inspect();
      const address = found?.NetworkSettings.Networks?.[this.project.name]?.IPAddress;
      if (found?.State.Running && address) return address;
    }
    return undefined;
  }

  async #inspect(): Promise<Inspection | undefined> {
    const { isSuccess, stdout } = await this.project.ask('container', 'inspect', this.#name);
    return isSuccess ? (JSON.parse(stdout) as Inspection[])[0] : undefined;
  }
}
