import type { TabMemory } from './address';
import { button, html, type Child } from './dom';
import { tabs, type Tab } from './tabs';

export interface Details {
  /** What it is of, for a screen reader. */
  readonly subject: 'Message' | 'Service';
  readonly title: string;
  readonly summary: readonly Child[];
  readonly parts: readonly Tab[];
}

/** The pane that shows what is chosen: beside a diagram, or under it in a narrow window. */
export class DetailsPane {
  readonly element = html('aside', { class: 'details', hidden: '' });

  /** @param onClose Called when the reader closes it. It must put the focus back. */
  constructor(
    private readonly memory: TabMemory,
    private readonly onClose: () => void,
  ) {}

  /** Puts the pane next to what it belongs to. Escape in either closes it. */
  beside(content: HTMLElement): HTMLElement {
    // Focusable, so that Escape is heard after a click on plain text.
    const split = html('div', { class: 'split', tabindex: -1 }, content, this.element);
    split.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#close());
    return split;
  }

  show({ subject, title, summary, parts }: Details): void {
    const { element, memory } = this;
    const close = button({ 'aria-label': 'Close the details' }, () => this.#close(), '✕');
    const first = parts.findIndex(({ name }) => name === memory.state.part);
    element.hidden = false;
    element.ariaLabel = subject;
    element.replaceChildren(
      html('header', {}, html('h3', {}, title), close),
      html('div', 'about', ...summary),
      tabs('Parts', parts, Math.max(0, first), (chosen) =>
        memory.save({ part: parts[chosen]?.name }, 'part'),
      ),
    );
    element.scrollTop = 0;
    element.scrollIntoView({ block: 'nearest' });
  }

  hide(): void {
    this.element.hidden = true;
  }

  #close(): void {
    if (this.element.hidden) return;
    this.hide();
    this.onClose();
  }
}
