import { button, html } from './dom';

export interface Tab {
  readonly name: string;
  readonly isFailing?: boolean;
  /** Called when the tab is first chosen. */
  readonly content: () => HTMLElement;
}

export function tabs(
  label: string,
  all: readonly Tab[],
  first = 0,
  onChoice?: (index: number) => void,
): HTMLElement {
  const panels = new Map<number, HTMLElement>();
  const buttons = all.map(({ name, isFailing }, index) =>
    button({ role: 'tab', class: isFailing ? 'failing' : undefined }, () => choose(index), name),
  );
  const bar = html('div', { role: 'tablist', 'aria-label': label }, ...buttons);
  const whole = html('div', 'tabs', bar);

  function choose(chosen: number): void {
    const tab = all[chosen];
    if (tab && !panels.has(chosen))
      panels.set(
        chosen,
        whole.appendChild(html('div', { role: 'tabpanel', 'aria-label': tab.name }, tab.content())),
      );
    for (const [index, one] of buttons.entries()) {
      one.ariaSelected = String(index === chosen);
      one.tabIndex = index === chosen ? 0 : -1;
      panels.get(index)?.toggleAttribute('hidden', index !== chosen);
    }
    onChoice?.(chosen);
  }

  bar.addEventListener('keydown', ({ key, target }) => {
    const step = { ArrowLeft: all.length - 1, ArrowRight: 1 }[key];
    if (step === undefined) return;
    const next = (buttons.findIndex((one) => one === target) + step) % all.length;
    choose(next);
    buttons[next]?.focus();
  });
  choose(first);
  return whole;
}
