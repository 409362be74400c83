import type { TestContext } from 'node:test';
import type { TestPlace } from '@rehearsal/report';
import { TestEnding, type Attempt } from '@rehearsal/testing';
import { joinErrors } from './join-errors';

/** Node's types lack what its contexts have. A failure is wrapped, with what was thrown as its `cause`. */
export type Context = TestContext & { readonly error?: Error | null; readonly filePath?: string };

export function fileOf(context?: Context): string {
  return context?.filePath ?? process.argv[1] ?? '';
}

const counts = new Map<string, number>();

export class NodeAttempt implements Attempt {
  readonly name: string;
  readonly file: string;
  readonly ending = new TestEnding();
  isConcurrent = false;
  hasSubtests = false;
  readonly #namesakes: number;
  #failures: unknown[] | undefined;

  constructor(readonly context: Context) {
    this.name = context.fullName;
    this.file = fileOf(context);
    const key = `${this.file} ${this.name}`;
    this.#namesakes = counts.get(key) ?? 0;
    counts.set(key, this.#namesakes + 1);
  }

  isWithin(other: NodeAttempt): boolean {
    return this.name.startsWith(`${other.name} > `);
  }

  /** A test knows its titles only joined, and its namesakes only if they ran. The reporter knows better. */
  place(): TestPlace {
    return { titles: [this.name], namesakes: this.#namesakes };
  }

  failures(): readonly unknown[] {
    const { error } = this.context;
    return this.#failures ?? (error ? [error.cause ?? error] : []);
  }

  addFailures(errors: readonly unknown[]): void {
    this.#failures = [...this.failures(), ...errors];
  }

  /** Node shows one error for a test, so that one must tell of all. */
  throwAsOne(): void {
    const failures = this.failures();
    if (failures.length === 0) return;
    const joined = joinErrors(failures, this.file);
    const { error } = this.context;
    if (!error) throw joined;
    if (failures.length > 1) Object.assign(error, { message: joined.message, cause: joined });
  }
}
