import type { Entry, EntryDetail, Finding } from '../report-data';
import { TabMemory, type Place } from './address';
import type { Catalogue } from './catalogue';
import { html, milliseconds, statusSign, textBlock } from './dom';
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

interface View extends Omit<Tab, 'content'> {
  readonly content: (memory: TabMemory) => HTMLElement;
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
    : [
        {
          name,
          isFailing,
          tellsFailure: isFailing,
          content: (memory) => findingsPanel(findings, body, memory),
        },
      ];
}

function viewsOf({ sequences = [], models, rules, relations, explorations, mutation }: EntryDetail): View[] {
  // The messages of a relation or an exploration are hundreds of executions, so their findings come first.
  return [
    ...findingsTab('Relations', relationBody, relations),
    ...findingsTab('Scalability', scalabilityBody, explorations),
    ...sequences.map((sequence) => ({
      name: sequence.title,
      isFailing: sequence.messages.some(({ mark }) => mark?.level === 'failed'),
      content: (memory: TabMemory) => sequencePanel(sequence, memory),
    })),
    ...findingsTab('Model', modelBody, models),
    ...findingsTab('Rules', ruleBody, rules),
    ...(mutation ? [{ name: 'Mutants', content: () => mutationPanel(mutation) }] : []),
  ];
}

function nothingRecorded(entry: Entry, catalogue: Catalogue): HTMLElement {
  if (entry.status === 'skipped') return html('p', 'empty', 'This test did not run.');
  const setUp = catalogue.entries.find(({ group, status }) => group === entry.group && status === 'info');
  const link =
    setUp && html('a', { href: catalogue.addressOf(setUp) }, "See its file's set-up and tear-down.");
  return html('p', 'empty', 'No message was recorded. ', link);
}

function headerOf({ title, status, group, duration }: Entry): HTMLElement {
  const where = duration === undefined ? group : `${group} · ${milliseconds(duration)}`;
  return html('header', {}, html('h2', {}, statusSign(status), title), html('p', 'muted', where));
}

/** @param place It may name a tab, and what is chosen there. */
export async function entryPage(entry: Entry, catalogue: Catalogue, place: Place): Promise<HTMLElement> {
  const detail = await unpack(entry);
  const [views, failures] = [viewsOf(detail), detail.failures ?? []];
  const failure = html(
    'details',
    { class: views.length > 0 ? 'failure brief' : 'failure' },
    html('summary', {}, 'Failure'),
    textBlock(failures.join('\n\n')),
  );
  const notices = html('div', { class: 'notices', role: 'alert' });
  const onLoss = (what: string): void =>
    notices.append(html('p', 'callout suspect', `The address names ${what}, which this run does not have.`));

  const named = views.findIndex(({ name }) => name === place.tab);
  const isLost = place.tab !== undefined && named < 0;
  if (isLost) onLoss(`the tab "${place.tab}"`);
  const first =
    named < 0
      ? Math.max(
          0,
          views.findIndex(({ isFailing }) => isFailing),
        )
      : named;
  const memories: TabMemory[] = [];
  const all = views.map((view, index) => {
    const state = index === first && !isLost ? place : {};
    const memory = new TabMemory({ ...catalogue.placeOf(entry), tab: view.name }, state, onLoss);
    memories.push(memory);
    return { ...view, content: () => view.content(memory) };
  });
  failure.open = !views[first]?.tellsFailure;
  const onChoice = (chosen: number): void => {
    failure.open = !views[chosen]?.tellsFailure;
    notices.replaceChildren();
    memories[chosen]?.save();
  };
  return html(
    'article',
    {},
    headerOf(entry),
    notices,
    failures.length > 0 && failure,
    views.length > 0 ? tabs('Views', all, first, onChoice) : nothingRecorded(entry, catalogue),
  );
}

/** For an address from another run. It offers the tests of that title, in case this one has moved. */
export function missingPage({ test = '', file, nth }: Place, catalogue: Catalogue): HTMLElement {
  const links = catalogue.entries
    .filter(({ title }) => title === test)
    .map((entry) =>
      html('li', {}, html('a', { href: catalogue.addressOf(entry) }, `${entry.title}, in ${entry.group}`)),
    );
  const name = `"${test}"${nth ? ` (number ${nth} of that name)` : ''}${file ? ` in ${file}` : ''}`;
  return html(
    'div',
    { class: 'missing', role: 'alert' },
    html('h2', {}, 'This test is not in the report'),
    html('p', {}, `The address names ${name}. It was renamed, moved or removed, or this run left it out.`),
    links.length > 0 && html('ul', {}, ...links),
  );
}
