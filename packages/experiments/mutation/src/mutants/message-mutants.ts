import { traceOf, type TraceSource } from '@rehearsal/core';
import { checkPaths, testerOf } from '@rehearsal/metamorphic';
import { checkOptionNames } from '@rehearsal/support';
import type { MessageMutant } from './message-mutant';
import { MutantFinder } from './mutant-finder';

export interface MessageMutantOptions {
  /** Fields not to change or swap. A path means every field whose own path ends with it. */
  readonly ignore?: readonly string[] | undefined;
}

/** The bugs that the senders of these messages could have. What the test itself sent is left alone. */
export function messageMutants(source: TraceSource, options: MessageMutantOptions = {}): MessageMutant[] {
  checkOptionNames('messageMutants', options, ['ignore']);
  const finder = new MutantFinder({
    ignore: checkPaths('ignore', options.ignore ?? []),
    tester: testerOf(source),
  });
  return traceOf('messageMutants', source).messages.flatMap((message) => finder.add(message));
}
