import { traceOf, wrongSubject, type Assertion } from '@rehearsal/core';
import { Model } from './model';

/** The check behind `toConformTo`. */
export function conformsTo(subject: unknown, model: unknown): Assertion {
  const trace = traceOf('toConformTo', subject);
  if (!(model instanceof Model)) throw wrongSubject('toConformTo', 'a model from loadModel', model);
  const result = model.check(trace);
  return { pass: result.passed, message: () => String(result) };
}
