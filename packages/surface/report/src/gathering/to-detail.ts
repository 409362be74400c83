import { gzipSync } from 'node:zlib';
import type { RelationChecked } from '@rehearsal/metamorphic';
import type { RuleChecked } from '@rehearsal/rules';
import { plural } from '@rehearsal/support';
import { ofKind, type Observation } from '../observation';
import type { Entry, EntryDetail, Finding } from '../report-data';
import { modelViews } from '../views/model-view';
import { relationView } from '../views/relation-view';
import { ruleView } from '../views/rule-view';
import { scalabilityView } from '../views/scalability-view';
import { blameOf } from './blame';
import { citedMessages } from './cited-messages';
import { failureText } from './failure-text';
import { jointRedactor } from './joint-redactor';
import { asPassage, mergeSightings } from './merge-sightings';
import { notesOf } from './notes';
import { sequencesOf } from './sequences';

export const DEFAULT_MESSAGE_LIMIT = 10_000;

const MOST_FINDINGS = 50;
const WORST_FIRST = ['violated', 'pending', 'vacuous', 'satisfied', 'holds'];

export interface Circumstances {
  /** What the test threw. */
  readonly thrown?: readonly unknown[];
  readonly limit: number;
  /** The messages are those of one trace, so none is there twice. */
  readonly isOneTrace?: boolean;
}

function lastOfEach<Thing>(things: readonly Thing[], keyOf: (thing: Thing) => unknown): Thing[] {
  return [...new Map(things.map((thing) => [keyOf(thing), thing])).values()];
}

/** Those that went badly come first, and are the last to be left out. */
function worstFirst<Check extends RuleChecked | RelationChecked>(checks: readonly Check[]): Check[] {
  const rankOf = ({ result }: Check): number => WORST_FIRST.indexOf(result.verdict);
  return checks.toSorted((one, other) => rankOf(one) - rankOf(other)).slice(0, MOST_FINDINGS);
}

/** Everything that the report shows of one test or one stored trace. */
export function toDetail(observations: readonly Observation[], circumstances: Circumstances): EntryDetail {
  const { limit, isOneTrace = false, thrown = [] } = circumstances;
  const messages = ofKind(observations, 'message').map(({ message }) => message);
  const passages = isOneTrace ? messages.map(asPassage) : mergeSightings(messages);
  const redactor = jointRedactor(observations);
  const failures = thrown.map((error) => failureText(error, redactor));
  const cited = citedMessages(
    thrown,
    ofKind(observations, 'error').map(({ error }) => error),
  );
  const notes = notesOf(ofKind(observations, 'service'), redactor);

  // A wait checks a rule again and again, and only its last verdict counts.
  const rules = worstFirst(lastOfEach(ofKind(observations, 'rule'), ({ rule }) => rule));
  const models = ofKind(observations, 'model');
  const matchers = failures.length > 0 ? ofKind(observations, 'matcher').slice(-1) : [];
  const blames = [...lastOfEach(models, ({ model }) => model), ...rules, ...matchers].flatMap(blameOf);
  const explorations = lastOfEach(ofKind(observations, 'scalability'), ({ exploration }) => exploration);
  return {
    failures,
    sequences: sequencesOf({
      passages,
      notes,
      blames,
      failures,
      cited,
      limit,
      redactor,
    }),
    models: modelViews(models, redactor),
    rules: rules.map((check) => ruleView(check, redactor)),
    relations: worstFirst(ofKind(observations, 'relation')).map(({ result }) =>
      relationView(result, redactor),
    ),
    explorations: explorations.slice(-MOST_FINDINGS).map(({ result }) => scalabilityView(result)),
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
