import { addTraceFormat, isForeignTrace, Trace } from '@rehearsal/core';
import { OTLP } from '@rehearsal/otlp';
import { plural, UsageError } from '@rehearsal/support';
import { loadOptionsFrom, SPAN_FLAGS, type SpanFlags } from './flags/span-flags';
import type { Terminal } from './terminal';

addTraceFormat('otlp', () => OTLP);

/** Reads a trace file of ours, or spans. */
export async function loadTrace(file: string, flags: SpanFlags, terminal: Terminal): Promise<Trace> {
  // A file of ours that was made from spans keeps their gaps, but its names are settled.
  const naming = Object.keys(SPAN_FLAGS).find((name) => name !== 'whole-conversations' && name in flags);
  if (naming !== undefined && !(await isForeignTrace(file))) {
    await Trace.load(file);
    throw new UsageError(`--${naming} is for spans, and ${file} holds no OTLP.`);
  }
  const trace = await Trace.load(file, loadOptionsFrom(flags));
  if (!flags['whole-conversations']) return trace;
  const whole = trace.withoutGaps();
  const [all, kept] = [trace.conversations().length, whole.conversations().length];
  const why = kept < all ? ` ${String(trace.missingSpans)}` : '';
  terminal.note(`Left out ${all - kept} of ${plural(all, 'conversation')} in ${file}.${why}`);
  return whole;
}
