import { button, html } from './dom';

export interface Tab {
  readonly name: string;
  readonly isFailing?: boolean;
  /** Called when the tab is first chosen. */
  readonly content: () => HTMLElement;
}

/** @param onChoice Called when the reader chooses a tab. */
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

  function show(chosen: number): void {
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
  }

  function choose(chosen: number): void {
    show(chosen);
    onChoice?.(chosen);
  }

  bar.addEventListener('keydown', ({ key, target, altKey, metaKey }) => {
    const step = { ArrowLeft: all.length - 1, ArrowRight: 1 }[key];
    // With these keys, an arrow is the browser's Back or Forward.
    if (step === undefined || altKey || metaKey) return;
    const next = (buttons.findIndex((one) => one === target) + step) % all.length;
    choose(next);
    buttons[next]?.focus();
  });
  show(first);
  return whole;
}
