import { requireWhole, traceOf, wrongSubject, type Assertion } from '@rehearsal/core';
import { Model } from './model';

/** The check behind `toConformTo`. A trace with no message of the model proves nothing, so it fails both ways. */
export function conformsTo(subject: unknown, model: unknown, isNegated = false): Assertion {
  const trace = traceOf('toConformTo', subject);
  if (!(model instanceof Model)) throw wrongSubject('toConformTo', 'a model from loadModel', model);
  const result = model.check(trace);
  if (isNegated && result.verdict !== 'deviates') requireWhole(trace);
  const isSilent = result.conversations.length === 0;
  return { pass: isSilent ? isNegated : result.passed, message: () => String(result) };
}
