import { indent, type Result } from '@rehearsal/support';
import type { CompiledModel } from '../compile/compile-model';

export interface CoverageEntry {
  /** The id of the task, the message flow or the sequence flow. */
  readonly id: string;
  readonly name: string;
  readonly line: number;
  readonly reached: boolean;
}

/** Which parts of a model were reached. As a string, it lists those that were not. */
export class Coverage implements Result {
  readonly tasks: readonly CoverageEntry[];
  /** The ways out of each choice. */
  readonly branches: readonly CoverageEntry[];
  readonly #reached: ReadonlySet<string>;

  /** @internal */
  constructor({ interactions, branches }: CompiledModel, reached: ReadonlySet<string>) {
    const entries = (parts: Iterable<Omit<CoverageEntry, 'reached'>>): CoverageEntry[] =>
      [...parts]
        .map(({ id, name, line }) => ({ id, name, line, reached: reached.has(id) }))
        .sort((one, other) => one.line - other.line);
    this.tasks = entries(interactions.values());
    this.branches = entries(branches.values());
    this.#reached = new Set(reached);
  }

  /** The tasks and then the branches that were not reached. */
  get missed(): CoverageEntry[] {
    return [...this.tasks, ...this.branches].filter(({ reached }) => !reached);
  }

  /** @internal The ids of all elements that were passed, events and plain flows too, for colouring a layout. */
  get elements(): string[] {
    return [...this.#reached];
  }

  get verdict(): 'covered' | 'partial' {
    return this.passed ? 'covered' : 'partial';
  }

  get passed(): boolean {
    return this.missed.length === 0;
  }

  toString(): string {
    return this.message;
  }

  get message(): string {
    const share = (all: readonly CoverageEntry[]): string =>
      `${all.filter(({ reached }) => reached).length} of ${all.length}`;
    const missed = this.missed.map(
      (entry) => `${this.tasks.includes(entry) ? 'task' : 'branch'} ${entry.name} (line ${entry.line})`,
    );
    const summary = `Reached ${share(this.tasks)} tasks and ${share(this.branches)} branches.`;
    return missed.length === 0 ? summary : `${summary} Not reached:\n${indent(missed.join('\n'))}`;
  }
}
