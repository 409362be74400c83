/**
 * The promise of a method that has done its work, or thrown, by the time it returns. Await it or not: since nothing
 * is lost without the `await`, it is not declared as a `Promise`, which a linter would want awaited.
 */
export type Done = Pick<Promise<void>, keyof Promise<void>>;

/** @internal */
export const DONE: Done = Promise.resolve();
