import type { ServiceNoted } from '@rehearsal/choreography';
import type { ModelChecked } from '@rehearsal/conformance';
import type { ErrorCited, MatcherFailed, MessageRecorded, RunAnnounced } from '@rehearsal/core';
import type { RelationChecked } from '@rehearsal/metamorphic';
import type { RuleChecked } from '@rehearsal/rules';
import type { StepFinished } from '@rehearsal/scalability';

export type Observation =
  | MessageRecorded
  | ServiceNoted
  | MatcherFailed
  | ErrorCited
  | RunAnnounced
  | ModelChecked
  | RuleChecked
  | RelationChecked
  | StepFinished;

export function ofKind<Kind extends Observation['kind']>(
  observations: readonly Observation[],
  kind: Kind,
): Extract<Observation, { kind: Kind }>[] {
  return observations.filter((one): one is Extract<Observation, { kind: Kind }> => one.kind === kind);
}
