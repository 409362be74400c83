import type { TestContext } from 'node:test';
import type { TestPlace } from '@rehearsal/report';
import { messageOf } from '@rehearsal/support';
import { TestEnding, type Attempt } from '@rehearsal/testing';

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
    const [first, ...others] = this.failures();
    // The expect package repeats the message in this field, which Node would print with all its escapes.
    if (first instanceof Error && Object.hasOwn(first, 'matcherResult'))
      Object.defineProperty(first, 'matcherResult', { enumerable: false });
    const { error } = this.context;
    if (others.length === 0) {
      if (first !== undefined && !error) throw first;
      return;
    }
    const more = others.map((other) => `\n\n${messageOf(other)}`).join('');
    const joined = first instanceof Error ? first : new Error(messageOf(first));
    const stack = (first instanceof Error && first.stack) || joined.message;
    Object.defineProperties(joined, {
      message: { value: joined.message + more },
      stack: {
        value: stack.includes(joined.message)
          ? stack.replace(joined.message, (text) => text + more)
          : stack + more,
      },
    });
    if (!error) throw joined;
    Object.assign(error, { message: joined.message, cause: joined });
  }
}
