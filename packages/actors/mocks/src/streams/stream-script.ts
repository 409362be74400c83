import { types } from 'node:util';
import type { Headers, Period } from '@rehearsal/core';
import { frameOf, writeEvent, type Frame } from '@rehearsal/frames';
import { clock, UsageError } from '@rehearsal/support';
import { MockResponse } from '../mock-response';

/** What a stream does next. */
export type Cue = Frame | 'hang-up';

export interface ScriptContext {
  /** Calls a function of the stub's. */
  readonly call: (compute: (...args: unknown[]) => unknown) => unknown;
  /** The life of the stream. */
  readonly life: Period;
  /** Says that an entry follows in so many milliseconds, until the result is called. */
  readonly expectIn: (delay: number) => () => void;
}

export type Script = (context: ScriptContext) => Iterable<Cue> | AsyncIterable<Cue>;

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

function pause(delay: number, life: Period): Promise<void> {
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

function compileResponse({ spec }: MockResponse, outer: Headers | undefined): Script {
  const { reply, options, delay, followUps } = spec;
  const { headers = outer, ...others } = options;
  const isPlain = Object.keys(others).length === 0 && followUps.length === 0;
  if (!isPlain || (reply?.kind !== 'value' && reply?.kind !== 'hang-up')) {
    throw new UsageError(
      'In a stream, a MockResponse is one replyWith or dropConnection, and may have only withDelay and withHeaders.',
    );
  }
  const script: Script = reply.kind === 'value' ? compileEntry(reply.value, headers) : () => ['hang-up'];
  return async function* (context) {
    if (delay > 0 && !context.life.isOver) await pause(delay, context.life).finally(context.expectIn(delay));
    if (!context.life.isOver) yield* script(context);
  };
}

function compileEntry(entry: unknown, headers?: Headers): Script {
  if (entry instanceof MockResponse) return compileResponse(entry, headers);
  if (typeof entry === 'function' || types.isPromise(entry)) {
    return async function* (context) {
      const result: unknown = await (typeof entry === 'function'
        ? context.call(entry as () => unknown)
        : entry);
      if (result !== undefined) yield* compileEntry(result, headers)(context);
    };
  }
  if (isSource(entry)) {
    return async function* (context) {
      refuseIfTaken(entry);
      if (isReadOnce(entry)) taken.add(entry);
      for await (const inner of entry) yield* compileEntry(inner, headers)(context);
    };
  }
  const frame = { ...frameOf(entry), headers };
  // Only an event has fields, so it can be checked before the kind of stream is known.
  if (Object.keys(headers ?? {}).length > 0) writeEvent(frame);
  return () => [frame];
}

/** Checks and encodes the entries that are known now. Throws `UsageError`. */
export function compileScript(entries: readonly unknown[]): Script {
  const scripts = entries.map((entry) => compileEntry(entry));
  return async function* (context) {
    for (const script of scripts) if (!context.life.isOver) yield* script(context);
  };
}
