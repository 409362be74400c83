import type { ReportData } from '../report-data';
import { button, html } from './dom';
import { entryList, inListOrder } from './entry-list';
import { entryPage } from './entry-page';

const report = JSON.parse(document.getElementById('report-data')?.textContent ?? '') as ReportData;
const entries = inListOrder(report.entries);
const list = entryList(entries);
const main = html('main', { tabindex: -1 });

function switchTheme(): void {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
}

function followSystemTheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const follow = (): void => void (document.documentElement.dataset.theme = dark.matches ? 'dark' : 'light');
  dark.addEventListener('change', follow);
  follow();
}

function summary(): HTMLElement {
  const tallies = (['failed', 'passed', 'skipped'] as const)
    .map((status) => [status, entries.filter((entry) => entry.status === status).length] as const)
    .filter(([, total]) => total > 0)
    .map(([status, total]) => html('span', `badge ${status}`, `${total} ${status}`));
  return html(
    'header',
    'summary',
    html('h1', {}, report.title),
    button({ class: 'theme', 'aria-label': 'Switch between light and dark' }, switchTheme, '◐'),
    html('p', {}, ...tallies),
    html('p', 'muted', `Rehearsal · ${new Date(report.time).toLocaleString()}`),
  );
}

async function showChosen(): Promise<void> {
  const { hash } = location;
  const entry = entries[Number(hash.slice(1)) - 1] ?? entries[0];
  if (entry === undefined) return main.replaceChildren(html('p', 'empty', 'No test was run.'));
  list.highlight(entry);
  const page = await entryPage(entry, entries);
  if (location.hash === hash) main.replaceChildren(page);
}

followSystemTheme();
document.body.append(html('div', 'sidebar', summary(), list.element), main);
list.element.addEventListener('keydown', ({ key, target }) => {
  if (key === 'ArrowRight' && target instanceof HTMLAnchorElement)
    (main.querySelector<HTMLElement>('[role=tabpanel]:not([hidden]) [role=listbox]') ?? main).focus();
});
addEventListener('hashchange', () => void showChosen());
void showChosen();
