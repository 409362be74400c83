import { Redactor } from '@rehearsal/core';
import type { Observation } from '../observation';

function redactorsOf(observation: Observation): Redactor[] {
  if (observation.kind === 'message') return [observation.message.redactor];
  if (observation.kind === 'service') return [observation.trace.redactor];
  return 'messages' in observation && observation.messages[0] ? [observation.messages[0].redactor] : [];
}

/** What any of a test's traces hides stays hidden in all that the report shows of the test. */
export function jointRedactor(observations: readonly Observation[]): Redactor {
  return [...new Set(observations.flatMap(redactorsOf))].reduce(
    (joint, one) => joint.joining(one),
    new Redactor(),
  );
}
