import type { AnyFunction, ScaledParameter } from '@rehearsal/scalability';

export type SuiteClass = new () => object;

/** What the decorators of one method tell each other. */
export interface MethodNotes {
  /** From `@Scale`, by position. */
  readonly scale: (ScaledParameter | undefined)[];
  /** One for each `@ScalabilityTest`. `@Suite()` calls them, since a standard method decorator never sees its class. */
  readonly tests: ((suite: SuiteClass) => void)[];
}

const NOTES = Symbol('notes');

export function findNotes(method: unknown): MethodNotes | undefined {
  return typeof method === 'function' ? (method as { [NOTES]?: MethodNotes })[NOTES] : undefined;
}

export function notesOn(method: AnyFunction): MethodNotes {
  return ((method as { [NOTES]?: MethodNotes })[NOTES] ??= { scale: [], tests: [] });
}
