import {
  requireWhole,
  traceOf,
  vouchForAbsence,
  wrongSubject,
  type Assertion,
  type Trace,
} from '@rehearsal/core';
import { Model } from './model';

/** One more message to a role of the model could overturn any verdict but a deviation. */
function vouchFor(model: Model, trace: Trace): void {
  const isInModel = (role: string | undefined): boolean =>
    role === undefined || model.roleNamed(role) !== undefined;
  vouchForAbsence(trace, [{ kind: () => true, from: isInModel, to: isInModel }], (later) => {
    const result = model.check(later);
    return result.deviation && String(result);
  });
}

/** The check behind `toConformTo`. A trace with no message of the model proves nothing, so it fails both ways. */
export function conformsTo(subject: unknown, model: unknown, isNegated = false): Assertion {
  const trace = traceOf('toConformTo', subject);
  if (!(model instanceof Model)) throw wrongSubject('toConformTo', 'a model from loadModel', model);
  const result = model.check(trace);
  if (isNegated && result.verdict !== 'deviates') requireWhole(trace);
  if (result.passed && !isNegated) vouchFor(model, trace);
  const isSilent = result.conversations.length === 0;
  return { pass: isSilent ? isNegated : result.passed, message: () => String(result) };
}
