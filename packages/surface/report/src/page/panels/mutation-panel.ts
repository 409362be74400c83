import type { MutantView, MutationView } from '../../report-data';
import { count, html } from '../dom';

const KINDS = [
  { status: 'survived', name: 'Survived', tone: 'failed', tests: 'Tests that did not notice' },
  { status: 'never-fired', name: 'Never fired', tone: 'suspect', tests: 'Tests that saw its message' },
  { status: 'not-run', name: 'Not run', tone: 'skipped', tests: 'Tests that saw its message' },
  { status: 'timed-out', name: 'Killed by a timeout', tone: 'passed', tests: 'Tests that hung' },
  { status: 'killed', name: 'Killed', tone: 'passed', tests: 'Killed by' },
] as const;

function mutantRow({ id, tests }: MutantView): HTMLElement {
  return html(
    'tr',
    {},
    html('td', {}, html('code', {}, id)),
    html('td', 'prose', tests.join('\n') || html('span', 'muted', 'None')),
  );
}

/** Of the mutants that fired, how many were killed. */
function meter(name: string, mutants: readonly MutantView[]): HTMLElement[] {
  const killed = mutants.filter(({ status }) => status === 'killed' || status === 'timed-out').length;
  const fired = killed + mutants.filter(({ status }) => status === 'survived').length;
  if (fired === 0) return [];
  const bar = html('div', 'meter', html('i', { style: `width:${(100 * killed) / fired}%` }));
  return [html('span', {}, name), bar, html('span', 'muted', `${killed} of ${fired} killed`)];
}

export function mutationPanel({ score, counts, mutants }: MutationView): HTMLElement {
  const operators = [...new Set(mutants.map(({ operator }) => operator))];
  const meters = operators.flatMap((name) =>
    meter(
      name,
      mutants.filter(({ operator }) => operator === name),
    ),
  );
  const lists = KINDS.filter(({ status }) => counts[status] > 0).map(({ status, name, tone, tests }) =>
    html(
      'details',
      { class: 'finding', open: tone === 'passed' ? undefined : '' },
      html(
        'summary',
        {},
        html('h3', {}, name),
        html('span', `badge ${tone}`, count(counts[status], 'mutant')),
      ),
      html(
        'table',
        'mutants',
        html('tr', {}, html('th', {}, 'Mutant'), html('th', {}, tests)),
        ...mutants.filter((mutant) => mutant.status === status).map(mutantRow),
      ),
    ),
  );
  const headline = html(
    'p',
    {},
    html('b', {}, score),
    html('span', 'muted', 'of the mutants that fired were killed'),
  );
  return html('div', 'findings', html('div', 'score', headline, html('div', 'meters', ...meters)), ...lists);
}
