import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { FIXTURES, installed, java } from '../setup/installation';

const COMMANDS = {
  java: () => java('Driver'),
  librdkafka: () => [installed('python/bin/python'), path.join(FIXTURES, 'driver.py')],
  kafkajs: () => [process.execPath, path.join(FIXTURES, 'driver.cjs')],
};

export type Library = keyof typeof COMMANDS;

/** What a library threw. `code` is its name for the error, which is Kafka's if the broker gave it. */
export class ClientError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/**
 * A process that runs one library's clients. It takes a line of JSON for each command, and answers by the command's `id`.
 * A line with no `id` is a consumer's news. In keys and values, one character stands for one byte.
 */
export class Driver {
  readonly listeners = new Map<number, (news: object) => void>();
  readonly #process;
  readonly #waiting = new Map<
    number,
    (answer: { result?: unknown; error?: string; detail?: string }) => void
  >();
  readonly #ended: Promise<unknown>;
  #log = '';
  #lastId = 0;

  constructor(readonly library: Library) {
    const [program, ...rest] = COMMANDS[library]();
    this.#process = spawn(program, rest);
    this.#process.stderr.on('data', (text) => (this.#log = `${this.#log}${text}`.slice(-2000)));
    this.#process.stdin.on('error', () => {});
    createInterface({ input: this.#process.stdout }).on('line', (line) => {
      const { id, client, ...rest } = JSON.parse(line);
      (id === undefined ? this.listeners.get(client) : this.#waiting.get(id))?.(rest);
    });
    this.#ended = once(this.#process, 'close');
  }

  get pid(): number {
    return this.#process.pid!;
  }

  /** The end of what the library has complained of. */
  get log(): string {
    return this.#log && `\n${this.library} logged:\n${this.#log}`;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  async ask<T>(command: { verb: string }): Promise<T> {
    const id = this.nextId();
    this.#process.stdin.write(`${JSON.stringify({ id, ...command })}\n`);
    const { result, error, detail } = await Promise.race([
      new Promise<{ result?: unknown; error?: string; detail?: string }>((resolve) =>
        this.#waiting.set(id, resolve),
      ),
      this.#ended.then(() =>
        Promise.reject(new Error(`The driver ended before "${command.verb}".${this.log}`)),
      ),
    ]);
    this.#waiting.delete(id);
    if (error)
      throw new ClientError(
        error,
        `${this.library} could not ${command.verb}: ${error} ${detail}${this.log}`,
      );
    return (result ?? undefined) as T;
  }

  async stop(): Promise<void> {
    this.#process.stdin.end();
    await this.#ended;
  }
}
