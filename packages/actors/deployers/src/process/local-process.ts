import { Redactor } from '@rehearsal/core';
import {
  checkDuration,
  checkOptionNames,
  clock,
  formatValue,
  ProcessError,
  UsageError,
} from '@rehearsal/support';
import { endOfOutput } from './end-of-output';
import { OutputTail, type OutputLine } from './output-tail';
import { ProcessLife } from './process-life';
import { isWantedLine, probe, type Readiness, type ReadinessCheck } from './readiness';
import type { Command } from './start-program';
import { Watchdog } from './watchdog';

const POLL = 10;

export interface LocalProcessOptions extends Command {
  /** How errors refer to it, such as `The service "bank"`. */
  readonly name: string;
  /** Left out, it is ready as soon as it runs. */
  readonly ready?: Readiness | ReadinessCheck | undefined;
  /** Default: 30,000 ms. */
  readonly readyTimeout?: number | undefined;
  /** The time between SIGTERM and SIGKILL. Default: 2,000 ms. */
  readonly stopTimeout?: number | undefined;
  /** @internal Whether to end the daemons that it starts too. Those of a container engine must live on. */
  readonly endsDaemons?: boolean | undefined;
  /** Share one between an owner's processes. */
  readonly watchdog?: Watchdog | undefined;
  /** Hides secrets in the output that errors quote. It is told those of the command and its environment. */
  readonly redactor?: Redactor | undefined;
  readonly onOutput?: ((line: OutputLine) => void) | undefined;
  /** Called when it ends unasked after it was ready. Before that, `start` rejects instead. */
  readonly onDeath?: ((error: ProcessError) => void) | undefined;
}

const OPTIONS = [
  'name',
  'command',
  'env',
  'cwd',
  'ready',
  'readyTimeout',
  'stopTimeout',
  'endsDaemons',
  'watchdog',
  'redactor',
  'onOutput',
  'onDeath',
];

/** A command that runs in its own process group, and leaves nothing behind. It can be started again once it has ended. */
export class LocalProcess implements AsyncDisposable {
  readonly #options: LocalProcessOptions;
  readonly #watchdog: Watchdog;
  readonly #redactor: Redactor;
  readonly #readyTimeout: number;
  readonly #stopTimeout: number;
  readonly #output = new OutputTail((line) => this.#hear(line));
  #life: ProcessLife | undefined;
  #starting: Promise<void> | undefined;
  #startTime = 0;
  #sawReadyLine = false;

  constructor(options: LocalProcessOptions) {
    checkOptionNames('LocalProcess', options, OPTIONS);
    const { command, name } = options;
    if (typeof command !== 'object' || !command[0]) {
      throw new UsageError(`${name} needs a command: a list of the program and its arguments.`);
    }
    this.#options = options;
    this.#redactor = (options.redactor ?? new Redactor()).learnLaunch(command, {
      ...process.env,
      ...options.env,
    });
    this.#watchdog = options.watchdog ?? new Watchdog();
    this.#readyTimeout = checkDuration('readyTimeout', options.readyTimeout ?? 30_000);
    this.#stopTimeout = checkDuration('stopTimeout', options.stopTimeout ?? 2000);
  }

  get isRunning(): boolean {
    return this.#life !== undefined && !this.#life.hasExited && !this.#life.isDismissed;
  }

  get pid(): number | undefined {
    return this.isRunning ? this.#life?.pid : undefined;
  }

  /** The id that its processes are known by, for as long as any is left. */
  get leader(): number | undefined {
    return this.#life?.isOver ? undefined : this.#life?.pid;
  }

  /** The last 500 lines, over all its starts, not redacted. */
  get output(): readonly OutputLine[] {
    return this.#output.lines;
  }

  /** Resolves when it is ready. Otherwise it is ended, and the `ProcessError` has the end of its output. */
  async start(): Promise<void> {
    if (!this.isRunning && this.#life) {
      await this.#life.ended;
    }
    if (!this.isRunning) this.#starting = this.#launch();
    await this.#starting;
  }

  /** Asks it to end, and then makes it. Resolves when it and its descendants have gone. */
  async stop(): Promise<void> {
    await this.#life?.end(this.#stopTimeout);
  }

  /** Ends it without warning, as a crash would. */
  async kill(): Promise<void> {
    await this.#life?.end(0);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #launch(): Promise<void> {
    this.#startTime = clock.now();
    this.#sawReadyLine = false;
    const life = new ProcessLife(this.#options, this.#output, this.#watchdog, this.#options.endsDaemons);
    this.#life = life;
    await this.#untilReady(life);
    void life.ended.then((how) => {
      if (!life.isDismissed) this.#options.onDeath?.(this.#failure(`${how}, unasked`));
    });
  }

  async #untilReady(life: ProcessLife): Promise<void> {
    if (life.pid === undefined) throw new ProcessError(`${this.#options.name} ${await life.ended}.`);
    let lacking: string | undefined = 'it has not answered';
    let isOverdue = false;
    const cancel = clock.after(this.#readyTimeout, () => {
      isOverdue = true;
      void life.end(0);
    });
    while (lacking !== undefined && !life.hasExited) {
      const last: string = lacking;
      const found = await Promise.race([this.#probe(), life.ended.then(() => last)]);
      // A probe of a process that we are ending says nothing of why it was late.
      lacking = isOverdue && found !== undefined ? last : found;
      if (lacking !== undefined) await clock.sleep(POLL);
    }
    cancel();
    if (lacking === undefined && !life.isDismissed) return;
    const how = await life.ended;
    if (isOverdue)
      throw this.#failure(`was not ready within ${this.#readyTimeout} ms: ${lacking ?? 'it came too late'}`);
    throw this.#failure(`${life.isDismissed ? 'was stopped' : how} before it was ready`);
  }

  async #probe(): Promise<string | undefined> {
    const { ready } = this.#options;
    if (ready === undefined) return undefined;
    if ('check' in ready) return ready.check();
    if (!('output' in ready)) return probe(ready);
    const isSeen =
      this.#sawReadyLine || this.#linesOfThisStart().some(({ text }) => isWantedLine(ready.output, text));
    return isSeen ? undefined : `it has printed no line with ${formatValue(ready.output)}`;
  }

  #hear(line: OutputLine): void {
    const { ready, onOutput } = this.#options;
    if (ready && 'output' in ready) this.#sawReadyLine ||= isWantedLine(ready.output, line.text);
    onOutput?.(line);
  }

  #linesOfThisStart(): OutputLine[] {
    return this.#output.lines.filter(({ time }) => time >= this.#startTime);
  }

  #failure(whatHappened: string): ProcessError {
    const { name } = this.#options;
    const output = endOfOutput(this.#linesOfThisStart(), this.#redactor) || ' It printed nothing.';
    return new ProcessError(`${name} ${whatHappened}.${output}`);
  }
}
