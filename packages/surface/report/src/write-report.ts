import { Model } from '@rehearsal/conformance';
import { citedBy, traceOf, wrongSubject, type Trace, type TraceSource } from '@rehearsal/core';
import type { RelationResult } from '@rehearsal/metamorphic';
import { MutationResult } from '@rehearsal/mutation';
import { checkRules, type Rule } from '@rehearsal/rules';
import { ScalabilityResult } from '@rehearsal/scalability';
import {
  checkCount,
  checkOptionNames,
  getField,
  isPlainObject,
  messageOf,
  UsageError,
} from '@rehearsal/support';
import { DEFAULT_MESSAGE_LIMIT, findingsOf, pack, toDetail } from './gathering/to-detail';
import type { Observation } from './observation';
import type { Entry, EntryDetail } from './report-data';
import { checkReportFile, saveReport } from './save-report';
import { coverageEntries } from './views/coverage-entries';
import { mutationView } from './views/mutation-view';
import { relationView } from './views/relation-view';
import { scalabilityView } from './views/scalability-view';

export interface ReportContent {
  /** Default: `Rehearsal report`. */
  readonly title?: string | undefined;
  /** By name. Each gets a sequence diagram. */
  readonly traces?: Readonly<Record<string, TraceSource>> | undefined;
  /** Each trace is checked against it. */
  readonly model?: Model | undefined;
  /** Each trace is checked against them. */
  readonly rules?: Rule | readonly Rule[] | undefined;
  readonly results?: readonly (ScalabilityResult | RelationResult | MutationResult)[] | undefined;
  /** Of a longer trace, the start, the end and the marked messages are shown. Default: 10,000. */
  readonly maxMessages?: number | undefined;
}

function toEntry(title: string, group: string, detail: EntryDetail): Entry {
  const statuses = findingsOf(detail).map(({ status }) => status);
  const isSound = statuses.includes('passed') && !statuses.includes('info') && !detail.failures?.length;
  return {
    title,
    group,
    status: statuses.includes('failed') ? 'failed' : isSound ? 'passed' : 'info',
    ...pack(detail),
  };
}

function traceDetail(trace: Trace, { model, rules, maxMessages }: ReportContent): EntryDetail {
  const { messages } = trace;
  const observations: Observation[] = messages.map((message) => ({ kind: 'message', message }));
  const checked = model?.check(trace);
  if (model && checked)
    observations.push({ kind: 'model', model, result: checked, text: String(checked), messages });
  const failures = trace.truncated ? ['The trace file was cut off, so its end is missing.'] : [];
  if (trace.missingSpans !== undefined) failures.push(trace.missingSpans);
  for (const rule of rules === undefined ? [] : checkRules(rules)) {
    try {
      observations.push({ kind: 'rule', rule, result: rule.check(trace), messages });
    } catch (error) {
      // A report is most wanted of a trace whose messages are broken.
      if (citedBy(error).length === 0) throw error;
      failures.push(`The rule "${rule.name}" cannot be judged. ${messageOf(error)}`);
    }
  }
  const detail = toDetail(observations, { limit: maxMessages ?? DEFAULT_MESSAGE_LIMIT, isOneTrace: true });
  return { ...detail, failures };
}

function resultEntry(result: NonNullable<ReportContent['results']>[number]): Entry {
  if (result instanceof ScalabilityResult)
    return toEntry(result.name, 'Scalability', {
      explorations: [scalabilityView(result, result.verdict === 'degrades')],
    });
  if (result instanceof MutationResult) {
    const mutation = mutationView(result);
    return { ...toEntry('Mutation score', 'Mutation', { mutation }), remark: mutation.score };
  }
  if (typeof getField(result, 'relation') === 'string')
    return toEntry(result.relation, 'Relations', {
      relations: [relationView(result, result.verdict === 'violated')],
    });
  throw wrongSubject('writeReport', 'results of explorations, relations or mutation runs', result);
}

/** Writes the HTML report without jest, and resolves to its absolute path. */
export async function writeReport(file: string, content: ReportContent): Promise<string> {
  checkReportFile(file);
  checkOptionNames('writeReport', content, ['title', 'traces', 'model', 'rules', 'results', 'maxMessages']);
  const { title = 'Rehearsal report', traces = {}, results = [], model, maxMessages } = content;
  if (!isPlainObject(traces))
    throw wrongSubject('writeReport', 'traces by name, as in { purchase: run }', traces);
  if (model !== undefined && !(model instanceof Model))
    throw wrongSubject('writeReport', 'a model from loadModel', model);
  if (maxMessages !== undefined) checkCount('maxMessages', maxMessages);

  const details = Object.entries(traces).map(
    ([name, source]) => [name, traceDetail(traceOf('writeReport', source), content)] as const,
  );
  const entries = [
    ...details.map(([name, detail]) => toEntry(name, 'Traces', detail)),
    ...(details.length > 1 ? coverageEntries(details.flatMap(([, { models = [] }]) => models)) : []),
    ...[results].flat().map(resultEntry),
  ];
  if (entries.length === 0)
    throw new UsageError('writeReport has nothing to show. Give it traces or results.');
  return await saveReport(file, String(title), entries);
}
