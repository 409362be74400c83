import { gapsByConversation, type Trace } from '@rehearsal/core';
import type { Replayed } from './check-conversation';
import type { Vocabulary } from './vocabulary';

/** Makes a verdict `incomplete` where it may be the doing of spans that are missing, or that nobody sends. */
export function spanAllowance(trace: Trace, vocabulary: Vocabulary): (result: Replayed) => Replayed {
  const gapsIn = gapsByConversation(trace.gaps);
  const { heardInSpans } = trace.vocabulary;
  const heard = heardInSpans && new Set([...heardInSpans].map((name) => vocabulary.role(name)));
  return (result) => {
    const unseen =
      result.deviation?.allowed.filter(
        ({ from, to, kind }) => kind === 'request' && heard && !heard.has(from) && !heard.has(to),
      ) ?? [];
    if (unseen.length === 0 && gapsIn(result.conversation).length === 0) return result;
    return { ...result, verdict: 'incomplete', deviation: undefined, owed: [...result.owed, ...unseen] };
  };
}
