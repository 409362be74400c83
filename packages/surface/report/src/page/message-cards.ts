import type { Finding, MessageView } from '../report-data';
import type { TabMemory } from './address';
import { DetailsPane } from './details-pane';
import { button, html } from './dom';
import { Landmarks } from './landmarks';
import { messageDetails, routeOf } from './message-details';
import { remarkBadges } from './sequence/draw-row';

/** Each kind of finding keeps its messages in a place of its own. */
function messagesIn(value: unknown): MessageView[] {
  if (typeof value !== 'object' || value === null) return [];
  return 'conversation' in value ? [value as MessageView] : Object.values(value).flatMap(messagesIn);
}

/** The messages of a tab of findings, as cards that open in a pane. */
export class MessageCards {
  readonly details: DetailsPane;
  readonly #landmarks = new Map<string, Landmarks>();
  readonly #cards = new Map<MessageView, HTMLElement>();
  #chosen: MessageView | undefined;

  constructor(
    findings: readonly Finding[],
    private readonly memory: TabMemory,
  ) {
    for (const name of new Set(findings.map((one) => one.name)))
      this.#landmarks.set(name, new Landmarks(messagesIn(findings.filter((one) => one.name === name))));
    this.details = new DetailsPane(memory, () => {
      memory.save({ closed: 'yes' });
      const card = this.#chosenCard;
      (card?.checkVisibility() ? card : this.details.element.parentElement)?.focus();
    });
    const { finding = '', message, closed } = memory.state;
    this.#chosen = this.#landmarks.get(finding)?.find(memory.state);
    if (this.#chosen && !closed) this.details.show(messageDetails(this.#chosen));
    if (message !== undefined && !this.#chosen) memory.onLoss(`the message #${message}`);
  }

  get chosen(): MessageView | undefined {
    return this.#chosen;
  }

  get #chosenCard(): HTMLElement | undefined {
    return this.#chosen && this.#cards.get(this.#chosen);
  }

  card({ name }: Finding, message: MessageView, caption?: string): HTMLElement {
    const card = button(
      { class: 'card', 'aria-current': message === this.#chosen },
      () => this.#choose(name, message),
      html(
        'span',
        {},
        caption && html('span', 'badge matched', caption),
        html('b', {}, `#${message.number} ${message.label}`),
        ...remarkBadges(message),
      ),
      html('small', {}, `${message.kind} · ${routeOf(message)}`),
      html('code', {}, message.preview),
    );
    this.#cards.set(message, card);
    return card;
  }

  /** Unfolds the chosen card's finding, and scrolls to the card. */
  reveal(): void {
    const card = this.#chosenCard;
    card?.closest('.finding')?.setAttribute('open', '');
    card?.scrollIntoView({ block: 'nearest' });
  }

  #choose(finding: string, message: MessageView): void {
    this.#chosenCard?.setAttribute('aria-current', 'false');
    this.#chosen = message;
    this.#chosenCard?.setAttribute('aria-current', 'true');
    this.memory.save({ finding, ...this.#landmarks.get(finding)?.placeOf(message), closed: undefined });
    this.details.show(messageDetails(message));
    this.reveal();
  }
}
