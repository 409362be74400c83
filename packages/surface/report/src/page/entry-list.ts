import type { Entry } from '../report-data';
import type { Catalogue } from './catalogue';
import { html, statusSign } from './dom';

function headingOf({ status, group }: Entry): string {
  return status === 'failed' ? 'Failures' : group;
}

/** A long path loses its start, since its end says more. */
function groupHeading(text: string): HTMLElement {
  return html('h2', { title: text }, html('bdi', {}, text));
}

function linkTo(entry: Entry, href: string): HTMLAnchorElement {
  const remarks = [entry.status === 'failed' && entry.group.replace(/.*\//, ''), entry.remark]
    .filter(Boolean)
    .join(' · ');
  const words = html('span', {}, html('span', 'title', entry.title), remarks && html('small', {}, remarks));
  return html('a', { href, tabindex: -1 }, statusSign(entry.status), words);
}

/**
 * The list is one stop for the Tab key, and the arrows move within it.
 * @param onStep Called with the address of the entry that an arrow moved to.
 */
export function entryList(
  catalogue: Catalogue,
  onStep: (address: string) => void,
): {
  element: HTMLElement;
  highlight(entry: Entry | undefined): void;
} {
  const links = new Map(catalogue.entries.map((entry) => [entry, linkTo(entry, catalogue.addressOf(entry))]));
  const search = html('input', { type: 'search', placeholder: 'Find a test', 'aria-label': 'Find a test' });
  const list = html('div', 'entries');
  const element = html('nav', { 'aria-label': 'Tests' }, search, list);

  function fill(): void {
    const wanted = search.value.toLowerCase();
    let heading: string | undefined;
    list.replaceChildren();
    for (const [entry, link] of links) {
      if (!`${entry.group} ${entry.title}`.toLowerCase().includes(wanted)) continue;
      if (heading !== headingOf(entry)) list.append(groupHeading((heading = headingOf(entry))));
      list.append(link);
    }
    if (heading === undefined) list.append(html('p', 'empty', 'No test matches.'));
  }

  element.addEventListener('keydown', (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const shown = [...list.querySelectorAll('a')];
    const next = shown[shown.findIndex((link) => link === event.target) + step];
    (next ?? (step < 0 ? search : undefined))?.focus();
    if (next) onStep(next.hash);
  });
  search.addEventListener('input', fill);
  fill();

  function highlight(chosen: Entry | undefined): void {
    for (const [entry, link] of links) {
      link.ariaCurrent = entry === chosen ? 'page' : null;
      link.tabIndex = entry === (chosen ?? catalogue.entries[0]) ? 0 : -1;
    }
    // scrollIntoView would also move the place where the Tab key starts.
    const [link, room] = [chosen && links.get(chosen), list].map((one) => one?.getBoundingClientRect());
    if (link && room && link.height > 0 && (link.top < room.top - 1 || link.bottom > room.bottom + 1))
      list.scrollTop += link.top - room.top - (room.height - link.height) / 2;
  }
  return { element, highlight };
}
