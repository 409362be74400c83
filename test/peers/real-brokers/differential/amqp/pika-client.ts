import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Action, Client, Notice } from './program';

/** One Python process for many programs, which takes a call on each line and answers it on one. */
class Interpreter {
  readonly #child = spawn('/usr/bin/python3', [path.join(__dirname, 'pika_client.py')]);
  readonly #lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
  readonly #ended = once(this.#child, 'close').catch((error: Error) => (this.#complaints += error.message));
  #complaints = '';
  isBusy = false;

  constructor() {
    this.#child.stderr.on('data', (text) => (this.#complaints += text));
    this.#child.stdin.on('error', () => {});
  }

  async call(method: string, ...args: unknown[]): Promise<unknown> {
    this.isBusy = true;
    this.#child.stdin.write(`${JSON.stringify([method, ...args])}\n`);
    const { done, value } = await this.#lines.next();
    if (done) throw new Error(`Python ended. It needs Debian's python3-pika. ${this.#complaints}`);
    this.isBusy = false;
    return JSON.parse(value);
  }

  async stop(): Promise<void> {
    this.#child.kill();
    await this.#ended;
  }
}

export class PikaClient implements Client {
  #python: Interpreter | undefined;

  connect(urls: Record<string, string>): Promise<unknown> {
    return (this.#python ??= new Interpreter()).call('connect', urls);
  }

  perform(action: Action): Promise<unknown> {
    return this.#python!.call('perform', action);
  }

  notices(): Promise<Notice[]> {
    return this.#python!.call('notices') as Promise<Notice[]>;
  }

  /** One that is stuck in a call would spoil the next program. */
  async disconnect(): Promise<unknown> {
    return this.#python?.isBusy ? this.stop() : this.#python?.call('disconnect');
  }

  async stop(): Promise<void> {
    const python = this.#python;
    this.#python = undefined;
    await python?.stop();
  }
}
