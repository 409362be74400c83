import type { Entry, ReportData } from '../report-data';
import { followAddress, toPlace, writeAddress, type Place } from './address';
import { Catalogue } from './catalogue';
import { button, html } from './dom';
import { entryList } from './entry-list';
import { entryPage, missingPage } from './entry-page';

const report = JSON.parse(document.getElementById('report-data')?.textContent ?? '') as ReportData;
const catalogue = new Catalogue(report.entries);
const { entries } = catalogue;
const list = entryList(catalogue, (address) => {
  writeAddress(address, 'list');
  void show(toPlace(address));
});
const main = html('main', { tabindex: -1 });
/** In a narrow window, the list takes the place of the test until one is chosen. */
const listSwitch = button(
  { class: 'list-switch', 'aria-expanded': false },
  () => showList(listSwitch.ariaExpanded !== 'true'),
  'Tests',
);
let shown: { place: Place; entry: Entry | undefined } | undefined;

function showList(isShown: boolean): void {
  listSwitch.ariaExpanded = String(isShown);
  document.body.classList.toggle('listing', isShown);
  list.highlight(shown?.entry);
}

function focusTest(): void {
  (main.querySelector<HTMLElement>('[role=tabpanel]:not([hidden]) [role=listbox]') ?? main).focus();
}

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
    listSwitch,
    button({ class: 'theme', 'aria-label': 'Switch between light and dark' }, switchTheme, '◐'),
    html('p', {}, ...tallies),
    html('p', 'muted time', `Rehearsal · ${new Date(report.time).toLocaleString()}`),
  );
}

async function show(place: Place): Promise<void> {
  if (entries.length === 0) return main.replaceChildren(html('p', 'empty', 'No test was run.'));
  const entry = catalogue.find(place);
  shown = { place, entry };
  list.highlight(entry);
  // After another run, the first in the list may be another test.
  if (entry && place.test === undefined) history.replaceState(null, '', catalogue.addressOf(entry));
  const page = entry ? await entryPage(entry, catalogue, place) : missingPage(place, catalogue);
  if (shown.place !== place) return;
  const hadFocus = main.contains(document.activeElement);
  main.replaceChildren(page);
  if (hadFocus) focusTest();
}

followSystemTheme();
document.body.append(html('div', 'sidebar', summary(), list.element), main);
list.element.addEventListener('keydown', ({ key, target, altKey, metaKey }) => {
  if (!(target instanceof HTMLAnchorElement) || altKey || metaKey) return;
  if (key === 'ArrowRight' || key === 'Escape') showList(false);
  if (key === 'ArrowRight') focusTest();
  if (key === 'Escape') listSwitch.focus();
});
list.element.addEventListener('click', ({ target }) => {
  if (listSwitch.ariaExpanded !== 'true' || !(target instanceof Element && target.closest('a'))) return;
  showList(false);
  focusTest();
});
followAddress(() => void show(toPlace(location.hash)));
void show(toPlace(location.hash));
