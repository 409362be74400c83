import type { Trace } from '@rehearsal/core';
import { EXECUTIONS, type Execution } from '../compiling/compile-pattern';
import { labelsOf, type CompiledRule } from '../compiling/compiled-rule';
import { DefinitionSite } from '../definition/definition-site';
import { patternsOf } from '../definition/label';
import { TraceIndex } from './trace-index';

export function spansExecutions(rule: CompiledRule): boolean {
  return labelsOf(rule).some(({ source }) =>
    patternsOf(source).some(({ execution }) => execution !== undefined),
  );
}

/** In one trace, the two executions are the conversations of those names. */
export function indexTrace(rule: CompiledRule, { messages }: Trace, length = messages.length): TraceIndex {
  if (!spansExecutions(rule)) return new TraceIndex(messages, length);
  return new TraceIndex(messages, length, (position) => {
    const conversation = messages[position - 1]?.conversation ?? '';
    if (EXECUTIONS.includes(conversation)) return conversation as Execution;
    throw DefinitionSite.ofRule(rule.name).error(
      "it spans two executions. Use it as a relation's expect, or call checkExecutions(source, followUp).",
    );
  });
}

/** The source's messages, then the follow-up's. */
export function indexExecutions(source: Trace, followUp: Trace): TraceIndex {
  const messages = [...source.messages, ...followUp.messages];
  const boundary = source.length;
  return new TraceIndex(messages, messages.length, (position) =>
    position <= boundary ? 'source' : 'followUp',
  );
}
