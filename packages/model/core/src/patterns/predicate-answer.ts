import { UsageError } from '@rehearsal/support';

/** What a user's predicate said. A promise would always count as yes, so it is refused. */
export function predicateAnswer(answer: unknown): boolean {
  if (typeof (answer as Partial<PromiseLike<unknown>> | null | undefined)?.then !== 'function')
    return Boolean(answer);
  throw new UsageError('a predicate must answer at once, not with a promise');
}
