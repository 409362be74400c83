import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { buildSync } from 'esbuild';
import type { Command } from './contender';
import { postBatch } from './post-batch';
import type { Workload } from './workload';

const LEAST_CALLS_FOR_MEMORY = 2000;

/** Compiles programs/<name>.ts, so that no TypeScript loader runs in the process that is measured. */
export function buildProgram(name: string): string {
  const outfile = path.resolve(`.rehearsal/bench/${name}.js`);
  const entryPoints = [path.join(__dirname, `programs/${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', packages: 'external', tsconfigRaw: {} });
  return outfile;
}

/** A contender in a process of its own, so that the CPU time is all its own. */
export class Program {
  url = '';
  /** Makes one batch of calls to a program that serves. */
  load = (): Promise<unknown> => postBatch(this.url, this.workload);
  readonly #child: ChildProcess;
  readonly #ended: Promise<unknown>;

  private constructor(
    file: string,
    private readonly workload: Workload,
    args: readonly string[],
  ) {
    // BENCH_NODE_FLAGS=--cpu-prof profiles the contenders.
    const execArgv = ['--expose-gc', ...(process.env.BENCH_NODE_FLAGS?.split(' ') ?? [])];
    this.#child = fork(file, [workload.label, ...args], { execArgv });
    this.#ended = once(this.#child, 'exit');
  }

  /** @param file What `buildProgram` gave. */
  static async start(file: string, workload: Workload, ...args: string[]): Promise<Program> {
    const program = new Program(file, workload, args);
    program.url = (await program.#answer()) as string;
    return program;
  }

  /** Microseconds of CPU, on all its threads, for each call of one batch. */
  async cpuPerCall(): Promise<number> {
    const { batch } = this.workload;
    const before = await this.ask({ name: 'cpu' });
    const after = await this.#runBatch();
    await this.ask({ name: 'check', calls: batch });
    return (after - before) / batch;
  }

  /** The bytes that one more request or reply keeps beyond its own size. */
  async bytesPerMessage(): Promise<number> {
    const { batch } = this.workload;
    // The heap drifts by some 200 KB, which would swamp the figure for one batch of large messages.
    const batches = Math.ceil(LEAST_CALLS_FOR_MEMORY / batch);
    const memoryAfter = async (count: number): Promise<number> => {
      while (count-- > 0) await this.#runBatch();
      return await this.ask({ name: 'memory' });
    };
    const [before, after] = [await memoryAfter(1), await memoryAfter(batches)];
    await this.ask({ name: 'check', calls: (1 + batches) * batch });
    return (after - before) / (2 * batches * batch);
  }

  async ask(command: Command): Promise<number> {
    this.#child.send(command);
    return (await this.#answer()) as number;
  }

  async stop(): Promise<void> {
    this.#child.disconnect();
    await this.#ended;
  }

  /** Gives its CPU time so far. */
  async #runBatch(): Promise<number> {
    if (this.url !== '') await this.load();
    return await this.ask({ name: 'work' });
  }

  async #answer(): Promise<unknown> {
    const died = this.#ended.then(() =>
      Promise.reject(new Error(`${this.#child.spawnargs.join(' ')} ended.`)),
    );
    return ((await Promise.race([once(this.#child, 'message'), died])) as unknown[])[0];
  }
}
