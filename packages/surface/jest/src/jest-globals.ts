// index.ts extends this module's types, so the compiler must have read it.
import type {} from '@jest/expect';
import { loadDependency } from '@rehearsal/support';
import type { ExpectState } from './jest-attempts';

type Hook = (action: () => unknown, timeout?: number) => void;

/** The part of the test runner that we use. */
export interface JestGlobals {
  readonly expect: {
    extend(matchers: object): void;
    addEqualityTesters?(testers: ((one: unknown, other: unknown) => boolean | undefined)[]): void;
    getState(): ExpectState & {
      currentTestName?: string;
      assertionCalls?: number;
      suppressedErrors?: Error[];
    };
  };
  readonly test: (name: string, body: () => unknown, timeout?: number) => void;
  readonly beforeAll: Hook;
  readonly beforeEach: Hook;
  readonly afterEach: Hook;
  readonly afterAll: Hook;
}

/** Undefined outside a test runner. With `injectGlobals: false`, jest offers them as a module. */
export function jestGlobals(): JestGlobals | undefined {
  if ('expect' in globalThis) return globalThis as unknown as JestGlobals;
  try {
    return loadDependency<JestGlobals>('@jest/globals');
  } catch {
    return undefined;
  }
}
