import { gunzipSync, gzipSync } from 'node:zlib';
import { plural } from '@rehearsal/support';
import { ofKind, type Observation } from '../observation';
import type { Entry, EntryDetail, Finding } from '../report-data';
import { modelView, reachedBy } from '../views/model-view';
import { relationView } from '../views/relation-view';
import { ruleView } from '../views/rule-view';
import { scalabilityView } from '../views/scalability-view';
import { blameOf, blameOfErrors, blameOfMatcher, type Blame } from './blame';
import { causesOf } from './causes';
import { checksOf } from './checks';
import { sectionsOf } from './dividers';
import { failureText } from './failure-text';
import { jointRedactor } from './joint-redactor';
import { asPassage, mergeSightings } from './merge-sightings';
import { notesOf } from './notes';
import { sequencesOf } from './sequences';

export const DEFAULT_MESSAGE_LIMIT = 10_000;

export interface Circumstances {
  /** What the test threw. A stored trace has no test. */
  readonly thrown?: readonly unknown[];
  readonly limit: number;
  /** The messages are those of one trace, so none is there twice. */
  readonly isOneTrace?: boolean;
}

/** Everything that the report shows of one test or one stored trace. */
export function toDetail(observations: readonly Observation[], circumstances: Circumstances): EntryDetail {
  const { limit, isOneTrace = false, thrown } = circumstances;
  const messages = ofKind(observations, 'message').map(({ message }) => message);
  const passages = isOneTrace ? messages.map(asPassage) : mergeSightings(messages);
  const redactor = jointRedactor(observations);
  const failures = (thrown ?? []).map((error) => failureText(error, redactor));
  const notes = notesOf(ofKind(observations, 'service'), redactor);

  const causes = thrown && causesOf(thrown, observations);
  const { shown, blamed } = checksOf(observations, causes);
  const blamesOf = (isBlamed: boolean): Blame[] =>
    shown.flatMap((check) => (blamed.has(check) === isBlamed ? blameOf(check, isBlamed) : []));
  const matchers = ofKind(observations, 'matcher').filter((matcher) => causes?.quoted.has(matcher));
  const blames = [
    ...blamesOf(true),
    ...matchers.map(blameOfMatcher),
    blameOfErrors(causes?.cited ?? []),
    ...blamesOf(false),
  ];
  // Among the runs of an experiment, a message that went wrong is as likely to be in one that held.
  const mayGuess =
    failures.length > 0 && ![...blamed].some(({ kind }) => kind === 'relation' || kind === 'scalability');
  const sections = sectionsOf(observations);
  const reached = reachedBy(ofKind(observations, 'model'));
  return {
    failures,
    sequences: sequencesOf({ passages, sections, notes, blames, mayGuess, limit, redactor }),
    models: ofKind(shown, 'model').map((one) =>
      modelView(one, blamed.has(one), reached.get(one.model) ?? [], redactor),
    ),
    rules: ofKind(shown, 'rule').map((one) => ruleView(one, blamed.has(one), redactor)),
    relations: ofKind(shown, 'relation').map((one) => relationView(one.result, blamed.has(one), redactor)),
    explorations: ofKind(shown, 'scalability').map((one) => scalabilityView(one.result, blamed.has(one))),
  };
}

export function findingsOf({
  models = [],
  rules = [],
  relations = [],
  explorations = [],
}: EntryDetail): Finding[] {
  return [...models, ...rules, ...relations, ...explorations];
}

export function pack(detail: EntryDetail): Pick<Entry, 'remark' | 'packed'> {
  const { messages = [], leftOut = 0 } = detail.sequences?.[0] ?? {};
  return {
    remark:
      messages.length > 0 ? plural(messages.length + leftOut, 'message') : findingsOf(detail)[0]?.verdict,
    packed: gzipSync(JSON.stringify(detail)).toString('base64'),
  };
}

export function unpack(packed: string): EntryDetail {
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as EntryDetail;
}
