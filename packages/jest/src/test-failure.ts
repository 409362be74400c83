interface CircusState {
  readonly currentlyRunningTest?: { readonly errors: readonly unknown[] } | null;
}

/** For an `afterEach` hook. jest has no public way to ask, so this reads jest-circus's state; false without it. */
export function hasTestFailed(): boolean {
  const key = Object.getOwnPropertySymbols(globalThis).find(
    ({ description }) => description === 'JEST_STATE_SYMBOL',
  );
  const state = key && (globalThis as Record<symbol, CircusState | undefined>)[key];
  return (state?.currentlyRunningTest?.errors.length ?? 0) > 0;
}
