import { formatValue, UsageError, VerificationError } from '@rehearsal/support';
import type { Message } from '../messages/message';
import type { MessagePattern } from '../patterns/message-pattern';
import { Trace } from '../trace/trace';

/** The result of a check, in the form that jest's matchers give. */
export interface Assertion {
  readonly pass: boolean;
  /** Why it failed; if it passed, why its negation fails. */
  readonly message: () => string;
  /** @internal The messages that the report marks if it, or its negation, failed. */
  readonly blamed?: () => readonly Message[];
}

/** A check of a trace against patterns. */
export interface PatternAssertion extends Assertion {
  readonly patterns: readonly MessagePattern[];
  /** Those of which one more match could turn the result. */
  readonly open: readonly MessagePattern[];
}

/** A trace, or whatever records in one: a client, a mock, an interceptor, a broker, a run. */
export type TraceSource = Trace | { readonly trace: Trace };

/** What a check says of a subject that it cannot take. A promise usually means a forgotten `await`. */
export function wrongSubject(check: string, wanted: string, subject: unknown): UsageError {
  const isPromise = typeof (subject as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
  return new UsageError(
    `${check} needs ${wanted}, not ${isPromise ? 'a promise. Is an await missing?' : `${formatValue(subject, 80)}.`}`,
  );
}

export function findTrace(source: unknown): Trace | undefined {
  const trace = source instanceof Trace ? source : (source as { trace?: unknown } | null | undefined)?.trace;
  return trace instanceof Trace ? trace : undefined;
}

/** @param check Names the caller in the error. */
export function traceOf(check: string, source: unknown): Trace {
  const trace = findTrace(source);
  if (trace === undefined) throw wrongSubject(check, 'a trace, or something that has one', source);
  return trace;
}

/** For a conclusion that the missing end of a trace file, or a missing span, could overturn. */
export function requireWhole(trace: Trace): void {
  const { missingSpans } = trace;
  if (missingSpans !== undefined)
    throw new VerificationError(`${missingSpans}\nSo it cannot show that something did not happen.`);
  if (trace.truncated)
    throw new VerificationError(
      'The trace file was cut off, so it cannot show that something did not happen.',
    );
}
