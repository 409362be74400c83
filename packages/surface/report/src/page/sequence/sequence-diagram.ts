import { html } from '../dom';
import { drawRow } from './draw-row';
import { isMessage, Lanes, type Row } from './lanes';

/** As in the style sheet. */
const ROW_HEIGHT = 36;
const SPARE_ROWS = 10;

/** Only the rows in view exist as elements, so a long trace costs no more to show than a short one. */
export class SequenceDiagram {
  readonly #heads = html('div', { class: 'heads', 'aria-hidden': true });
  readonly #lines = html('div', 'lines');
  readonly #body = html('div', 'rows');
  readonly element = html(
    'div',
    { class: 'diagram', role: 'listbox', 'aria-label': 'Sequence diagram', tabindex: 0 },
    html('div', 'sheet', this.#heads, this.#body),
  );
  readonly #drawn = new Map<number, HTMLElement>();
  readonly #prefix = `row-${Math.random().toString(36).slice(2)}-`;
  #rows: readonly Row[] = [];
  #lanes = new Lanes([]);
  #chosen = -1;
  #isOutOfView = false;

  constructor(
    private readonly origin: number,
    private readonly onChoice: (row: Row | undefined) => void,
  ) {
    this.element.addEventListener('scroll', () => this.#draw());
    this.element.addEventListener('keydown', (event) => this.#move(event));
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  get chosen(): Row | undefined {
    return this.#rows[this.#chosen];
  }

  show(rows: readonly Row[]): void {
    const { chosen } = this;
    const lanes = (this.#lanes = new Lanes(rows.filter(isMessage)));
    this.#rows = rows;
    this.#drawn.clear();
    const kindOf = (role: string): string =>
      lanes.mocks.has(role) ? 'mock' : role.startsWith('(') ? 'nameless' : '';
    this.#heads.replaceChildren(
      ...lanes.roles.map((role) =>
        html(
          'div',
          { class: kindOf(role), title: role },
          html('b', {}, role, lanes.mocks.has(role) && html('small', {}, 'mock')),
        ),
      ),
    );
    this.#lines.replaceChildren(...lanes.roles.map((role) => html('i', kindOf(role))));
    this.#body.replaceChildren(rows.length > 0 ? this.#lines : html('p', 'empty', 'No message matches.'));
    this.#body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.element.style.setProperty('--lanes', String(lanes.roles.length));
    const lengths = lanes.roles.map((role) => role.length + (lanes.mocks.has(role) ? 4 : 0));
    this.element.style.setProperty('--longest-role', String(Math.max(0, ...lengths)));
    this.element.scrollTop = 0;
    this.choose(chosen);
  }

  choose(row: Row | undefined): void {
    this.#chosen = row ? this.#rows.indexOf(row) : -1;
    this.#isOutOfView = this.#chosen >= 0;
    this.onChoice(this.chosen);
    this.#draw();
  }

  #move(event: KeyboardEvent): void {
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 2;
    const steps = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    const step = (steps as Record<string, number>)[event.key];
    if (event.key === 'Escape') this.choose(undefined);
    if (step === undefined) return;
    event.preventDefault();
    this.choose(this.#rows[Math.max(0, Math.min(this.#rows.length - 1, this.#chosen + step))]);
  }

  /** It has no size until it is on the page, so this waits for the first drawing that has one. */
  #reveal(): void {
    const { element } = this;
    const room = element.clientHeight - this.#heads.offsetHeight - ROW_HEIGHT;
    if (!this.#isOutOfView || element.clientHeight === 0) return;
    this.#isOutOfView = false;
    const top = this.#chosen * ROW_HEIGHT;
    const nearest = Math.max(top - room, Math.min(top, element.scrollTop));
    element.scrollTop = Math.abs(nearest - element.scrollTop) > ROW_HEIGHT ? top - room / 2 : nearest;
  }

  #draw(): void {
    this.#reveal();
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    for (const [place, drawn] of this.#drawn) {
      if (place >= first && place < end) continue;
      drawn.remove();
      this.#drawn.delete(place);
    }
    for (const [offset, row] of this.#rows.slice(first, end).entries()) {
      const place = first + offset;
      (this.#drawn.get(place) ?? this.#add(row, place)).ariaSelected = String(place === this.#chosen);
    }
    this.element.setAttribute('aria-activedescendant', this.#drawn.get(this.#chosen)?.id ?? '');
  }

  #add(row: Row, place: number): HTMLElement {
    const drawn = drawRow(row, this.#lanes, this.origin);
    const position = { ariaPosInSet: String(place + 1), ariaSetSize: String(this.#rows.length) };
    Object.assign(drawn, { id: this.#prefix + place, ...position, onclick: () => this.choose(row) });
    drawn.style.top = `${place * ROW_HEIGHT}px`;
    this.#body.insertBefore(
      drawn,
      this.#drawn.get(Math.min(...[...this.#drawn.keys()].filter((other) => other > place))) ?? null,
    );
    this.#drawn.set(place, drawn);
    return drawn;
  }
}
