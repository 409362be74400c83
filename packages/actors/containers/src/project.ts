import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import type { ComposeProject } from '@rehearsal/compose';
import type { Redactor } from '@rehearsal/core';
import { endOfOutput, Watchdog } from '@rehearsal/deployers';
import { entryFile, indent, makeTemporaryFolder, ProcessError, TaskQueue } from '@rehearsal/support';
import type { Tools } from './find-tools';
import { learnSecrets } from './learn-secrets';
import { checkIsMovable, containerName, serviceName, writeOverride, type ContainerPlan } from './override';
import { runProgram, type Outcome } from './run-program';
import { RUN_LABEL, sweep } from './sweep';

export interface ProjectOptions {
  readonly tools: Tools;
  readonly compose: ComposeProject | undefined;
  readonly envFile: string | undefined;
  /** The names that relays answer to, in lower case. */
  readonly relayedHosts: ReadonlySet<string>;
  /** Whether an entry of `extra_hosts` may stay. */
  readonly keepsHost: (host: string, address: string) => boolean;
  readonly redactor: Redactor;
}

/** A run's own Compose project: its network, and the containers that it has made. */
export class Project {
  /** Also the name of its network. */
  readonly name = `rehearsal-${randomBytes(6).toString('hex')}`;
  readonly watchdog = new Watchdog();
  readonly folder = makeTemporaryFolder('compose');
  readonly #plans: ContainerPlan[] = [];
  readonly #creations = new Map<ContainerPlan, Promise<void>>();
  readonly #queue = new TaskQueue();
  readonly #over = new AbortController();
  readonly #underWay = new Set<Promise<Outcome>>();
  readonly #sweeper: ChildProcess;
  #network: Promise<string> | undefined;

  constructor(readonly options: ProjectOptions) {
    if (options.compose) learnSecrets(options.compose, options.redactor);
    const { engine } = options.tools;
    const args = [entryFile('sweep-containers'), this.name, this.folder, ...engine];
    this.#sweeper = spawn(process.execPath, args, {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { ...process.env, NODE_OPTIONS: '' },
    });
    this.#sweeper.on('error', () => undefined).unref();
    (this.#sweeper.stdin as Socket).on('error', () => undefined).unref();
  }

  get isOver(): boolean {
    return this.#over.signal.aborted;
  }

  /** For the engine's commands that make something. */
  get labels(): string[] {
    return [`--label=${RUN_LABEL}=${this.name}`];
  }

  add(plan: ContainerPlan): void {
    if (typeof plan.from !== 'string') checkIsMovable(plan.from);
    this.#plans.push(plan);
  }

  /** Builds, pulls and creates those that do not exist yet, all in one go. It starts none. */
  async create(plans: readonly ContainerPlan[]): Promise<void> {
    const due = plans.filter((plan) => !this.#creations.has(plan));
    if (due.length > 0) {
      const creation = this.#queue.run(() => this.#create(due));
      for (const plan of due) this.#creations.set(plan, creation);
    }
    await Promise.all(plans.map(async (plan) => this.#creations.get(plan)));
  }

  /** Runs a command of the engine. */
  ask(...args: string[]): Promise<Outcome> {
    return this.#run([...this.options.tools.engine, ...args]);
  }

  /** @param failure What is said if it fails. */
  async demand(failure: string, ...args: string[]): Promise<string> {
    const { isSuccess, stdout, output } = await this.ask(...args);
    if (isSuccess) return stdout;
    throw this.failure(failure, output.split('\n'));
  }

  failure(whatHappened: string, output: readonly string[]): ProcessError {
    if (this.isOver) return new ProcessError('The run was stopped while its containers were starting.');
    const lines = output.filter(Boolean).map((text) => ({ text }));
    return new ProcessError(`${whatHappened}.${endOfOutput(lines, this.options.redactor)}`);
  }

  /** Calls off the commands that are under way, and any that would follow. */
  abandon(): void {
    this.#over.abort();
  }

  async remove(): Promise<void> {
    this.abandon();
    await Promise.all([...this.#underWay, this.#queue.drained]);
    const { engine } = this.options.tools;
    await rm(this.folder, { recursive: true, force: true });
    const attempt = (): Promise<string[]> => sweep(engine, this.name);
    const complaints = this.#network && (await attempt()).length > 0 ? await attempt() : [];
    // Otherwise the sweeper stays, and tries again when this process ends.
    if (complaints.length === 0) return void this.#sweeper.kill();
    throw new ProcessError(
      `Not all of the project ${this.name} could be removed:\n${indent(complaints.join('\n'))}`,
    );
  }

  #run(command: readonly string[], env?: Record<string, string>): Promise<Outcome> {
    const outcome = runProgram(command, { env, signal: this.#over.signal, watchdog: this.watchdog });
    this.#underWay.add(outcome);
    return outcome.finally(() => this.#underWay.delete(outcome));
  }

  async #create(plans: readonly ContainerPlan[]): Promise<void> {
    const { name: project, options } = this;
    await (this.#network ??= this.demand(
      'The engine could not make a network',
      'network',
      'create',
      ...this.labels,
      project,
    ));
    const program = options.tools.compose.join(' ');
    const { isSuccess, isMissing, output } = await this.#compose(plans);
    if (isMissing)
      throw new ProcessError(`There is no program "${program}". Install it, or change compose.command.`);
    // podman-compose exits with 0 whatever became of the containers.
    const names = plans.map((plan) => containerName(project, plan));
    if (!isSuccess || !(await this.ask('container', 'inspect', '--format', '{{.Id}}', ...names)).isSuccess) {
      const what = plans.map(({ name }) => `"${name}"`).join(', ');
      const where = isSuccess ? ` where ${options.tools.engine.join(' ')} finds them` : '';
      throw this.failure(`${program} did not make the containers of ${what}${where}`, output.split('\n'));
    }
    if (options.tools.isPodman) for (const plan of plans) await this.#giveAliases(plan);
  }

  async #compose(plans: readonly ContainerPlan[]): Promise<Outcome> {
    const { tools, compose, envFile, relayedHosts, keepsHost, redactor } = this.options;
    for (const { env } of this.#plans) redactor.learn(env);
    const file = path.join(this.folder, 'override.yaml');
    await writeFile(
      file,
      writeOverride(this.#plans, {
        project: this.name,
        compose,
        relayedHosts,
        keepsHost,
        hasAliases: !tools.isPodman,
      }),
      {
        mode: 0o600,
      },
    );
    const command = [
      ...[...tools.compose, '--project-name', this.name],
      ...[...(compose?.files ?? []), file].flatMap((one) => ['--file', one]),
      ...(envFile === undefined ? [] : ['--env-file', envFile]),
      ...['up', '--no-start', '--no-deps', ...plans.map(serviceName)],
    ];
    // The file has the containers' secrets, so it lasts no longer than the command.
    return this.#run(command, { COMPOSE_PROFILES: 'rehearsal' }).finally(() => rm(file, { force: true }));
  }

  /** Older versions of podman-compose cannot read a service's aliases. */
  async #giveAliases(plan: ContainerPlan): Promise<void> {
    if (plan.aliases.length === 0) return;
    const ends = [this.name, containerName(this.name, plan)];
    const failure = `The container of "${plan.name}" could not be given its names`;
    await this.demand(failure, 'network', 'disconnect', ...ends);
    await this.demand(
      failure,
      'network',
      'connect',
      ...plan.aliases.map((alias) => `--alias=${alias}`),
      ...ends,
    );
  }
}
