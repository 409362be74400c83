export interface TestBlock {
  readonly name: string;
  readonly parent?: TestBlock | undefined;
  /** A `describe` block's. */
  readonly children?: readonly TestBlock[];
}

export interface RunningTest extends TestBlock {
  /** How often it was started. */
  readonly invocations: number;
  /** Set once it has ended. */
  readonly status?: string | null;
  readonly errors: unknown[];
  readonly concurrent?: boolean;
  readonly timeout?: number;
  /** Before its `beforeEach` hooks. */
  readonly startedAt?: number | null;
}

interface CircusState {
  readonly currentlyRunningTest?: RunningTest | null;
  readonly rootDescribeBlock?: TestBlock;
  readonly testTimeout?: number;
}

export function titlesOf({ name, parent }: TestBlock): string[] {
  return parent ? [...titlesOf(parent), name] : [];
}

let key: symbol | undefined;

/** jest has no public way to ask about the running test, so this reads jest-circus's state. */
export function circusState(): CircusState | undefined {
  key ??= Object.getOwnPropertySymbols(globalThis).find(
    ({ description }) => description === 'JEST_STATE_SYMBOL',
  );
  return key && (globalThis as Record<symbol, CircusState | undefined>)[key];
}

type CircusListener = (event: { readonly name: string; readonly test?: RunningTest }) => void;

/** Versions before jest 30 keep their list of listeners to themselves, and then `listener` is never called. */
export function onCircusEvent(listener: CircusListener): void {
  (globalThis as Record<symbol, CircusListener[] | undefined>)[Symbol.for('EVENT_HANDLERS')]?.push(listener);
}
