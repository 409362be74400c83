import { types } from 'node:util';
import type { Period } from '@rehearsal/core';
import { clock, UsageError } from '@rehearsal/support';
import { MockResponse, type StubSpec } from '../mock-response';

/** What the entries of one kind of stream may be. A cue is what the stream does next. Both throw for what is wrong. */
export interface Dialect<Cue> {
  frameOf(value: unknown): Cue;
  /** What a `MockResponse` among the entries stands for, apart from its delay. */
  read(spec: StubSpec): { readonly cue: Cue } | { readonly entry: unknown; readonly dialect: Dialect<Cue> };
}

export interface ScriptContext {
  /** Calls a function of the stub's. */
  readonly call: (compute: (...args: unknown[]) => unknown) => unknown;
  /** The life of the stream. */
  readonly life: Period;
  /** Says that an entry follows in so many milliseconds, until the result is called. */
  readonly expectIn: (delay: number) => () => void;
}

export type Script<Cue> = (context: ScriptContext) => Iterable<Cue> | AsyncIterable<Cue>;

function isSource(value: unknown): value is AsyncIterable<unknown> | Iterable<unknown> {
  return (
    types.isGeneratorObject(value) ||
    (typeof value === 'object' && value !== null && Symbol.asyncIterator in value)
  );
}

const taken = new WeakSet<object>();

/** An iterator, or a stream of Node's or of the web's, as against an iterable that begins anew for each reader. */
function isReadOnce(source: object): boolean {
  return 'next' in source || 'pipe' in source || 'getReader' in source;
}

/** Throws `UsageError` for a source that would give this caller nothing, or a share of another's frames. */
export function refuseIfTaken(entry: unknown): void {
  if (!isSource(entry) || !taken.has(entry)) return;
  throw new UsageError(
    'An earlier caller has read its generator or stream, which can be read only once. Give replyWithStream a function that makes a new one for each caller, as in replyWithStream(() => prices()).',
  );
}

/** Ends early when `life` does. */
export function pause(delay: number, life: Period): Promise<void> {
  return new Promise((resolve) => {
    const cancel = clock.after(delay, () => {
      forget();
      resolve();
    });
    const forget = life.onClose(() => {
      cancel();
      resolve();
    });
  });
}

function compileResponse<Cue>({ spec }: MockResponse, dialect: Dialect<Cue>): Script<Cue> {
  const { delay } = spec;
  const meant = dialect.read(spec);
  const script: Script<Cue> = 'cue' in meant ? () => [meant.cue] : compileEntry(meant.entry, meant.dialect);
  return async function* (context) {
    if (delay > 0 && !context.life.isOver) await pause(delay, context.life).finally(context.expectIn(delay));
    if (!context.life.isOver) yield* script(context);
  };
}

function compileEntry<Cue>(entry: unknown, dialect: Dialect<Cue>): Script<Cue> {
  if (entry instanceof MockResponse) return compileResponse(entry as MockResponse, dialect);
  if (typeof entry === 'function' || types.isPromise(entry)) {
    return async function* (context) {
      const result: unknown = await (typeof entry === 'function'
        ? context.call(entry as () => unknown)
        : entry);
      if (result !== undefined) yield* compileEntry(result, dialect)(context);
    };
  }
  if (isSource(entry)) {
    return async function* (context) {
      refuseIfTaken(entry);
      if (isReadOnce(entry)) taken.add(entry);
      for await (const inner of entry) {
        // From then on a delayed entry gives no cue, so an endless source would never be stopped by its reader.
        if (context.life.isOver) return;
        yield* compileEntry(inner, dialect)(context);
      }
    };
  }
  const cue = dialect.frameOf(entry);
  return () => [cue];
}

/** Checks and encodes the entries that are known now. Throws `UsageError`. */
export function compileScript<Cue>(entries: readonly unknown[], dialect: Dialect<Cue>): Script<Cue> {
  const scripts = entries.map((entry) => compileEntry(entry, dialect));
  return async function* (context) {
    for (const script of scripts) if (!context.life.isOver) yield* script(context);
  };
}
