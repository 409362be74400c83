import type { Trace } from '@rehearsal/core';
import type { CompiledRule } from '../compiling/compiled-rule';
import { indexTrace } from '../matching/index-trace';
import { findFinalFailure, judge, type Judgement } from '../matching/judge';
import { changeTest, settledPrefix } from './settled-prefix';

/** On a live trace, a violation that later messages could still put right is only pending. */
export function judgeTrace(rule: CompiledRule, trace: Trace): Judgement {
  const soFar = judge(rule, indexTrace(rule, trace));
  if (trace.closed || soFar.verdict !== 'violated') return soFar;
  const { length, now } = settledPrefix(trace, changeTest(rule));
  const failure = findFinalFailure(
    rule,
    length === trace.length ? soFar.index : indexTrace(rule, trace, length),
    now,
  );
  return failure ? { ...soFar, failure } : { ...soFar, verdict: 'pending' };
}
