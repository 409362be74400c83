import type { Entry, EntryDetail, Finding } from '../report-data';
import { html, milliseconds, statusSign, textBlock } from './dom';
import { addressOf } from './entry-list';
import { findingsPanel, ruleBody, scalabilityBody, type FindingBody } from './panels/findings-panel';
import { modelBody } from './panels/model-body';
import { mutationPanel } from './panels/mutation-panel';
import { relationBody } from './panels/relation-body';
import { sequencePanel } from './sequence/sequence-panel';
import { tabs, type Tab } from './tabs';

async function unpack({ packed }: Entry): Promise<EntryDetail> {
  if (packed === undefined) return {};
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(text).json()) as EntryDetail;
}

interface View extends Tab {
  /** It says all that the failure's text does, and needs the room. */
  readonly tellsFailure?: boolean;
}

function findingsTab<Kind extends Finding>(
  name: string,
  body: FindingBody<Kind>,
  findings: readonly Kind[] = [],
): View[] {
  const isFailing = findings.some(({ status }) => status === 'failed');
  return findings.length === 0
    ? []
    : [{ name, isFailing, tellsFailure: isFailing, content: () => findingsPanel(findings, body) }];
}

function tabsOf({ sequences = [], models, rules, relations, explorations, mutation }: EntryDetail): View[] {
  // The messages of a relation or an exploration are hundreds of executions, so their findings come first.
  return [
    ...findingsTab('Relations', relationBody, relations),
    ...findingsTab('Scalability', scalabilityBody, explorations),
    ...sequences.map((sequence) => ({
      name: sequence.title,
      isFailing: sequence.messages.some(({ mark }) => mark?.level === 'failed'),
      content: () => sequencePanel(sequence),
    })),
    ...findingsTab('Model', modelBody, models),
    ...findingsTab('Rules', ruleBody, rules),
    ...(mutation ? [{ name: 'Mutants', content: () => mutationPanel(mutation) }] : []),
  ];
}

function nothingRecorded(entry: Entry, entries: readonly Entry[]): HTMLElement {
  if (entry.status === 'skipped') return html('p', 'empty', 'This test did not run.');
  const setUp = entries.find(({ group, status }) => group === entry.group && status === 'info');
  const link =
    setUp && html('a', { href: addressOf(setUp, entries) }, "See its file's set-up and tear-down.");
  return html('p', 'empty', 'No message was recorded. ', link);
}

export async function entryPage(entry: Entry, entries: readonly Entry[]): Promise<HTMLElement> {
  const detail = await unpack(entry);
  const [views, failures] = [tabsOf(detail), detail.failures ?? []];
  const place =
    entry.duration === undefined ? entry.group : `${entry.group} · ${milliseconds(entry.duration)}`;
  const failure = html(
    'details',
    { class: views.length > 0 ? 'failure brief' : 'failure', open: '' },
    html('summary', {}, 'Failure'),
    textBlock(failures.join('\n\n')),
  );
  const firstFailing = Math.max(
    0,
    views.findIndex(({ isFailing }) => isFailing),
  );
  return html(
    'article',
    {},
    html('header', {}, html('h2', {}, statusSign(entry.status), entry.title), html('p', 'muted', place)),
    failures.length > 0 && failure,
    views.length > 0
      ? tabs('Views', views, firstFailing, (chosen) => (failure.open = !views[chosen]?.tellsFailure))
      : nothingRecorded(entry, entries),
  );
}
