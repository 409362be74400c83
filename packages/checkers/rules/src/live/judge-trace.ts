import type { Trace } from '@rehearsal/core';
import type { CompiledRule } from '../compiling/compiled-rule';
import { countArrivals } from '../compiling/count-arrivals';
import { indexTrace } from '../matching/index-trace';
import { findFinalFailure, judge, type Judgement } from '../matching/judge';
import { changeTest, settledPrefix } from './settled-prefix';

/** On a live trace, a violation that later messages, or those on their way, could still put right is only pending. */
export function judgeTrace(rule: CompiledRule, trace: Trace): Judgement {
  const index = indexTrace(rule, trace);
  index.unfinished = new Set(trace.inFlight);
  const soFar = judge(rule, index);
  if (trace.closed || soFar.verdict !== 'violated') return soFar;
  const { length, now } = settledPrefix(trace, changeTest(rule));
  const failure = findFinalFailure(
    countArrivals(rule, 'expected'),
    length === trace.length ? index : indexTrace(rule, trace, length),
    now,
  );
  return failure ? { ...soFar, failure } : { ...soFar, verdict: 'pending' };
}
