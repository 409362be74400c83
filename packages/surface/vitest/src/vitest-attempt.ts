import type { TestPlace } from '@rehearsal/report';
import { clock } from '@rehearsal/support';
import { TestEnding, type Attempt } from '@rehearsal/testing';
import type { RunnerTask, RunnerTestCase } from 'vitest';
import { failureText } from './failure-text';

function titlesOf({ name, suite }: RunnerTask): string[] {
  return suite ? [...titlesOf(suite), name] : [name];
}

function testsIn(task: RunnerTask): RunnerTask[] {
  return task.type === 'suite' ? task.tasks.flatMap(testsIn) : [task];
}

function tryOf({ result }: RunnerTestCase): string {
  return `${result?.repeatCount ?? 0} ${result?.retryCount ?? 0}`;
}

export class VitestAttempt implements Attempt {
  readonly name: string;
  readonly file: string;
  readonly isConcurrent: boolean;
  readonly limit: Attempt['limit'];
  readonly ending = new TestEnding();
  /** Set while its body runs. */
  deadline: number | undefined;
  isOver = false;
  readonly #try: string;
  /** vitest keeps the errors of all tries in one list. */
  readonly #earlierErrors: number;

  constructor(readonly task: RunnerTestCase) {
    const { file, concurrent = false, timeout, result } = task;
    this.name = titlesOf(task).join(' ');
    this.file = file.filepath;
    this.isConcurrent = concurrent;
    this.limit = timeout > 0 && timeout < Infinity ? { timeout, startedAt: clock.now() } : undefined;
    this.#try = tryOf(task);
    this.#earlierErrors = result?.errors?.length ?? 0;
  }

  get isLatest(): boolean {
    return this.#try === tryOf(this.task);
  }

  place(): TestPlace {
    const titles = titlesOf(this.task);
    const isNamesake = (other: RunnerTask): boolean =>
      other.name === this.task.name && JSON.stringify(titlesOf(other)) === JSON.stringify(titles);
    return { titles, namesakes: testsIn(this.task.file).filter(isNamesake).indexOf(this.task) };
  }

  failures(): readonly unknown[] {
    const { fails, result } = this.task;
    if (fails) return [];
    return (result?.errors ?? [])
      .slice(this.#earlierErrors)
      .map((error) => ({ ...error, stack: failureText(error) }));
  }
}
